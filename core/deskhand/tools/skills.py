"""Loading a skill's instructions and files."""

from deskhand.middleware.base import Result
from deskhand.skills import catalog
from deskhand.system.schemas import parameters
from deskhand.tools.tool import Tool, Use, says


async def _load(use: Use) -> Result:
    skill = catalog.find(use.scope.skills, use.arguments["name"])
    if file := use.arguments.get("file"):
        return Result(catalog.text_of(catalog.inside(skill, file)))
    files = ", ".join(catalog.other_files(skill))
    return Result(catalog.instructions(skill) + f"\n\nThe skill's files: {files}" * bool(files))


TOOL = Tool(
    "load_skill",
    "Get a skill's instructions, or one of its files.",
    parameters("name", name="", file=""),
    _load,
    says("Load the skill {name} {file}"),
    confined=True,
)
