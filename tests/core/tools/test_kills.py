"""A real kill at every event boundary, for the plain loop and for each kind of team."""

import json
import random
import subprocess
import sys

import pytest

from tests.support.scripted import calling, offered

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="needs fork")

RUNS = 60  # at least, for each of the four
MEMBERS = "members:\n" + "".join(
    f"  - {{name: {name}, instructions: I am {name}., tools: [edit_file]}}\n" for name in "AB"
)
GRAPH = """
tools: [edit_file]
graph:
  start: [a, mark]
  nodes:
    a: {agent: A}
    mark: {tool: edit_file, arguments: {path: lead.txt, old: END, new: ran END}}
    sure: {ask: Go on?}
    b: {agent: B}
  edges:
    - {from: [a, mark], to: sure}
    - {from: sure, to: b, when: {key: sure, equals: yes}}
"""
FILES = ["lead.txt", "A1.txt", "A2.txt", "B1.txt", "B2.txt"]


def mark(name):
    return "edit_file", {"path": name, "old": "END", "new": "ran END"}


def brain(request):
    """Its reply depends on the request alone, as a restart asks again."""
    messages = request["messages"]
    tools = offered(request)
    made = json.dumps([message.get("tool_calls") for message in messages])
    if "delegate" in tools:
        if "delegate" in made:
            return "All done."
        return calling(*(("delegate", {"agent": name, "task": "Work"}) for name in "AB"))
    for member in "AB":
        if f"I am {member}." in messages[0]["content"]:
            return member_reply(member, tools, made)
    if "lead.txt" not in made:
        return calling(mark("lead.txt"))
    if "A1.txt" not in made:
        return calling(mark("A1.txt"), ("calculate", {"expression": "1"}), mark("A2.txt"))
    return "Done."


def member_reply(member, tools, made):
    if f"{member}1.txt" in made:
        return "Done."
    calls = [mark(f"{member}1.txt"), mark(f"{member}2.txt")]
    if member == "A" and "hand_off" in tools:
        calls.append(("hand_off", {"agent": "B"}))
    return calling(*calls)


@pytest.mark.parametrize("team", [None, "swarm", "supervisor", "graph"])
def test_no_call_runs_unapproved_or_twice_and_no_approval_is_lost(model, tmp_path, team):
    model.otherwise = brain
    runs = 0
    graph = GRAPH if team == "graph" else ""
    command = [sys.executable, "-m", "tests.support.kill_runs"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as runner:

        def attempt(seed, kills):
            folder = tmp_path / f"{seed} {kills}"
            for inner in ("files", "home/agents"):
                (folder / inner).mkdir(parents=True)
            for name in FILES:
                (folder / "files" / name).write_text("END")
            (folder / "home/agents/team.yaml").write_text(f"name: Team\nteam: {team}\n{MEMBERS}{graph}")
            run = {"folder": str(folder), "agent": team and "Team", "seed": seed, "kills": kills}
            print(json.dumps(run), file=runner.stdin, flush=True)
            codes = json.loads(runner.stdout.readline())
            assert codes[-1] == 0, run
            check(folder, team)
            return len(codes) > 1, int((folder / "boundaries").read_text())

        for seed in range(10):
            chance = random.Random(seed)
            _, boundaries = attempt(seed, [])
            for boundary in range(1, boundaries + 1):
                second_kill = chance.randint(1, 8)
                dies_again = chance.randint(0, 1)
                was_killed, _ = attempt(seed, [boundary, second_kill] if dies_again else [boundary])
                if was_killed:
                    runs += 1
            if runs >= RUNS:
                break
        runner.stdin.close()
    print(f"{runs} runs were killed")
    assert runs >= RUNS


def check(folder, team):
    journal = [line.split() for line in (folder / "journal").read_text().splitlines()]
    wanted = {line[1]: line[2] for line in journal if line[0] == "wants"}
    cut_short = team == "graph" and wanted["lead.txt"] == "reject"
    assert journal[-1] == ["ended", "failed" if cut_short else "done", "None", "0"], folder
    effects = {"approve": "ran END", "edit": "ran edited END", "reject": "END"}
    assert {name: (folder / "files" / name).read_text() for name in FILES} == {
        name: effects[wanted.get(name, "reject")] for name in FILES
    }, folder
    shown = [line for line in journal if line[0] == "shown"]
    assert len({(name, call) for _, name, call, *_ in shown}) == len({line[1] for line in shown}), (
        folder
    )  # none was made anew
    assert {line[1] for line in shown} - {"question"} == wanted.keys(), folder  # none vanished undecided
    for at, line in enumerate(journal):
        if line[0] == "decided":  # and no decision was forgotten
            assert ["shown", *line[1:], "pending", "False"] not in journal[at:], folder
