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
    messages, tools = request["messages"], offered(request)
    who = next((name for name in "AB" if f"I am {name}." in messages[0]["content"]), "lead")
    made = json.dumps([message.get("tool_calls") for message in messages])
    if "delegate" in tools:
        return (
            "All done."
            if "delegate" in made
            else calling(*(("delegate", {"agent": name, "task": "Work"}) for name in "AB"))
        )
    if who == "lead":
        steps = [[mark("lead.txt")], [mark("A1.txt"), ("calculate", {"expression": "1"}), mark("A2.txt")]]
        return next((calling(*step) for step in steps if step[0][1]["path"] not in made), "Done.")
    if f"{who}1.txt" not in made:
        return calling(
            mark(f"{who}1.txt"),
            mark(f"{who}2.txt"),
            *[("hand_off", {"agent": "B"})] * ("hand_off" in tools and who == "A"),
        )
    return "Done."


@pytest.mark.parametrize("team", [None, "swarm", "supervisor", "graph"])
def test_no_call_runs_unapproved_or_twice_and_no_approval_is_lost(model, tmp_path, team):
    model.otherwise, runs = brain, 0
    command = [sys.executable, "-m", "tests.support.kill_runs"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as runner:

        def attempt(seed, kills):
            folder = tmp_path / f"{seed} {kills}"
            for inner in ("files", "home/agents"):
                (folder / inner).mkdir(parents=True)
            for name in FILES:
                (folder / "files" / name).write_text("END")
            (folder / "home/agents/team.yaml").write_text(
                f"name: Team\nteam: {team}\n{MEMBERS}{GRAPH * (team == 'graph')}"
            )
            run = {"folder": str(folder), "agent": team and "Team", "seed": seed, "kills": kills}
            print(json.dumps(run), file=runner.stdin, flush=True)
            codes = json.loads(runner.stdout.readline())
            assert codes[-1] == 0, run
            check(folder, team)
            return len(codes) > 1, int((folder / "boundaries").read_text())

        for seed in range(10):
            chance = random.Random(seed)
            for boundary in range(1, attempt(seed, [])[1] + 1):
                runs += attempt(seed, [boundary, *[chance.randint(1, 8)] * chance.randint(0, 1)])[0]  # some die again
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
