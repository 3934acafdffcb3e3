"""Loading a skill's instructions and files, and running its scripts."""

import asyncio
import shlex
from pathlib import Path

from deskhand.common.messages import message
from deskhand.middleware.base import Result, ToolUse
from deskhand.protocol.base import DeskhandError, Message
from deskhand.protocol.records import Arguments
from deskhand.protocol.tools import WITHIN_CHAT, SkillInfo
from deskhand.run.context import RunContext
from deskhand.skills import catalog
from deskhand.skills.catalog import Skills
from deskhand.system.schemas import parameters
from deskhand.tools import code
from deskhand.tools.changes import Basis
from deskhand.tools.tool import Preview, Tool, is_given, summary_only


class SkillTools:
    def __init__(self, skills: Skills) -> None:
        self._skills = skills
        self.load = Tool(
            name="load_skill",
            description=message("tool.load_skill", "Get a skill's instructions, or one of its files."),
            schema=parameters("name", name="", file=""),
            access=WITHIN_CHAT,
            run=self._load,
            preview=summary_only(_load_summary),
        )
        self.run_script = Tool(
            name="run_skill_script",
            description=message("tool.run_skill_script", "Run a script that belongs to a skill."),
            schema=parameters(
                "skill",
                "script",
                skill="",
                script="",
                arguments={"type": "array", "items": {"type": "string"}},
                seconds=code.TIME_LIMIT,
            ),
            access=code.ACCESS,
            run=self._run_script,
            preview=self._preview_script,
        )

    async def given(self, context: RunContext) -> list[SkillInfo]:
        """The skills that an agent may use."""
        if not context.agent.skills:
            return []
        usable = [skill for skill in await asyncio.to_thread(self._skills.all) if skill.enabled and not skill.problem]
        return [skill for skill in usable if is_given(skill.name, context.agent.skills)]

    async def _load(self, use: ToolUse) -> Result:
        skill = catalog.find(await self.given(use.context), use.arguments["name"])
        return Result(await asyncio.to_thread(_text_of, skill, use.arguments.get("file", "")))

    async def _script(self, use: ToolUse) -> tuple[Path, Basis]:
        skill = catalog.find(await self.given(use.context), use.arguments["skill"])
        script = await asyncio.to_thread(catalog.inside, skill, use.arguments["script"])
        return script, Basis.of(script, await asyncio.to_thread(script.read_bytes))

    async def _preview_script(self, use: ToolUse) -> Preview:
        script, basis = await self._script(use)
        summary = message(
            "tool.run_skill_script.summary",
            "Run the script {command} of the skill {skill}",
            command=shlex.join([script.name, *use.arguments.get("arguments", ())]),
            skill=use.arguments["skill"],
        )
        source = await asyncio.to_thread(catalog.text_of, script)
        unchanged_lines = "\n".join(f" {line}" for line in source.splitlines())
        return Preview(summary, diff=unchanged_lines, basis=basis.stored)

    async def _run_script(self, use: ToolUse) -> Result:
        script, now = await self._script(use)
        shown = Basis.parse(use.basis)
        if shown.path == now.path and shown.digest != now.digest:
            cause = message("tool.script_changed", "Not run: the script has changed since the user was shown it.")
            raise DeskhandError("input", cause)
        return await code.run(script, use)


def _text_of(skill: SkillInfo, file: str) -> str:
    if file:
        return catalog.text_of(catalog.inside(skill, file))
    text = catalog.instructions(skill)
    if files := catalog.other_files(skill):
        text += f"\n\nThe skill's files: {', '.join(files)}"
    return text


def _load_summary(arguments: Arguments) -> Message:
    file = arguments.get("file", "")
    return message("tool.load_skill.summary", "Load the skill {name} {file}", name=arguments["name"], file=file)
