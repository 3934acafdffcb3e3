"""The replies in llama.cpp's own parser tests, and what it expects of each, read from their C++."""

import ast
import json
import re
from dataclasses import dataclass

from deskhand.models.interface import ToolSpec
from tests.support import llama_source

_LITERAL_OR_COMMENT = re.compile(
    r'R"(\w*)\((.*?)\)\1"|"(?:[^"\\\n]|\\.)*"|\'(?:[^\'\\]|\\.)\'|//[^\n]*|/\*.*?\*/', re.DOTALL
)
_TOOL = re.compile(r"common_chat_tool (\w+)\s*(\{[^;]*\});")
_MESSAGE = re.compile(r"const common_chat_msg (\w+)\s*=\s*(simple_assist_msg\([^;]*\));")
_CASE = re.compile(r"\btst\.test\([^;]*\.run\(\)")
# Continuing an answer, and JSON after reasoning, are not things that Deskhand asks for.
_UNUSED = re.compile(r"continue_final_message|json_schema")


@dataclass
class Case:
    written: str
    think: bool
    tools: tuple[ToolSpec, ...]
    text: str
    reasoning: str
    calls: list[tuple[str, dict]]


def _reply(text, reasoning="", name="", arguments="", call_id=""):
    return text, reasoning, [(name, arguments, call_id)] if name else []


_MAKERS = {
    "simple_assist_msg": _reply,
    "message_with_tool_calls": lambda name, arguments: _reply("", "", name, arguments),
    "message_with_content_and_tool_call": lambda text, name, arguments: _reply(text, "", name, arguments),
}


class Cases:
    def __init__(self):
        self._strings = []
        source = (llama_source.folder() / "test-chat.cpp").read_text(encoding="utf-8")
        self._code = _LITERAL_OR_COMMENT.sub(self._set_aside, source)
        self._named = dict(_TOOL.findall(self._code) + _MESSAGE.findall(self._code))

    def of(self, template):
        """From each block of tests that begins by loading this template."""
        for tester in re.finditer(r"peg_tester\(\s*@(\d+)[^;]*;(.*?)(?=peg_tester\(|\Z)", self._code, re.DOTALL):
            if self._strings[int(tester[1])].endswith(f"/{template}.jinja"):
                yield from (self._case(code) for code in _CASE.findall(tester[2]) if not _UNUSED.search(code))

    def _set_aside(self, found):
        """Leaves a number in place of a string, so that nothing in it is taken for code."""
        if not found[0].startswith(('"', "R")):
            return " "
        self._strings.append(found[0] if found[2] is None else repr(found[2]))
        if "models/templates/" in found[0]:
            self._strings[-1] = found[0].strip('"')
        return f"@{len(self._strings) - 1} "

    def _case(self, code):
        settings = {}
        node = self._parsed(code)
        while isinstance(node, ast.Call):
            settings[node.func.attr] = node.args[0] if node.args else None
            node = node.func.value

        def setting(name, default):
            return self._value(settings[name]) if name in settings else default

        text, reasoning, calls = setting("expect", _reply(""))
        tools = [ToolSpec(name, about, json.loads(schema)) for name, about, schema in setting("tools", [])]
        return Case(
            written=setting("test", ""),
            think=setting("enable_thinking", True),
            tools=tuple(tools),
            text=setting("expect_content", text),
            reasoning=setting("expect_reasoning", reasoning),
            calls=[(name, json.loads(arguments)) for name, arguments, _ in setting("expect_tool_calls", calls)],
        )

    def _parsed(self, code):
        """These expressions are Python's too, once braces are brackets."""
        code = code.replace("{", "[").replace("}", "]")
        code = re.sub(r"@(\d+)", lambda found: self._strings[int(found[1])], code)
        return ast.parse(f"({code})", mode="eval").body

    def _value(self, node):
        match node:
            case ast.List(items):
                return [self._value(item) for item in items]
            case ast.Call(ast.Name(maker), arguments):
                return _MAKERS[maker](*map(self._value, arguments))
            case ast.Name("true" | "false" as word):
                return word == "true"
            case ast.Name(name):
                return self._value(self._parsed(self._named[name]))
        return node.value
