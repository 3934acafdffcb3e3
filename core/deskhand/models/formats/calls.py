"""The calls that end a reply, in any syntax."""

import re
from dataclasses import dataclass
from typing import Literal

from deskhand.common.messages import message
from deskhand.models.formats.syntaxes import DEFUSED_TAG, Reader, Schemas
from deskhand.models.interface import ToolCall

Verdict = Literal["yes", "maybe", "no"]  # "maybe" until more has arrived

# How a call begins that has no marker: without white space, and with the tool's name left out.
_BARE_OUTLINES = ('{"name":"","arguments"', '{"name":"","parameters"', '{"type":"function","name":"","parameters"')
_BARE_LEADS = ("", "[", "```", "```json", "```json[", DEFUSED_TAG)
_NAME_VALUE = re.compile(r'(?<="name":")[^"]{1,100}')
_NAME = re.compile(r"""\bname["']?\s*:\s*["']([^"']{1,100})["']|^\s*(?:<function=|<|call:)?([\w.-]{1,100})""")


@dataclass(frozen=True)
class CallSyntax:
    read: Reader
    opens: tuple[str, ...] = ()  # the proper marker, then any that models use in its place
    close: str = ""
    bare: bool = False  # a reply can also be a call in JSON, with no marker
    ends_reasoning: bool = True  # if not, a call inside the reasoning is only a draft


@dataclass(frozen=True)
class Attempt:
    call: ToolCall
    written: str


def read_calls(text: str, syntax: CallSyntax, schemas: Schemas) -> tuple[list[Attempt], str]:
    """The calls after the first opening marker, and what the model went on to write that is no call.

    Reading ends at a call that cannot be read, because a marker after it could be part of one of its strings.
    """
    attempts: list[Attempt] = []
    while True:
        try:
            calls, rest = syntax.read(text, schemas)
        except (ValueError, RecursionError):
            return [*attempts, Attempt(_unreadable(text), text)], ""
        attempts += [Attempt(call, text.removesuffix(rest)) for call in calls]

        rest = rest.lstrip().removeprefix(syntax.close).lstrip().lstrip(";, \n")
        opener = next((opener for opener in syntax.opens if rest.startswith(opener)), "")
        bare = is_bare_call(rest, schemas) if syntax.bare else "no"
        if not opener and bare != "yes":
            is_undecided = bare == "maybe" or any(marker.startswith(rest) for marker in (syntax.close, *syntax.opens))
            return attempts, "" if is_undecided else rest
        text = rest.removeprefix(opener)


def is_bare_call(text: str, schemas: Schemas) -> Verdict:
    """Whether a text begins as a call without a marker. JSON that merely has a "name" does not."""
    squeezed = "".join(text.split())
    outline = _NAME_VALUE.sub("", squeezed, count=1)
    starts = [(outline, lead + start) for lead in _BARE_LEADS for start in _BARE_OUTLINES]
    for name in schemas:
        starts += [(squeezed, f'{{"name":"{name}"'), (text.lstrip(), f"{name}("), (squeezed, f"<{name}>")]
    if any(written.startswith(start) for written, start in starts):
        return "yes"
    return "maybe" if any(start.startswith(written) for written, start in starts) else "no"


def _unreadable(text: str) -> ToolCall:
    named = _NAME.search(text)
    fault = message("model.call_not_json", "The call is unfinished or not in the right form.")
    return ToolCall(name=(named[1] or named[2]) if named else "", arguments={}, fault=fault)
