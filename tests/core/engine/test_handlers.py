import ast
import importlib
import pkgutil
from pathlib import Path

import pytest

from deskhand import protocol
from deskhand.engine.handlers import find_handlers
from deskhand.protocol.base import Command
from deskhand.protocol.chat import Stop


async def test_every_command_has_a_handler(app):
    for module in pkgutil.iter_modules(protocol.__path__, "deskhand.protocol."):
        importlib.import_module(module.name)
    commands = set(Command.__subclasses__())
    assert Stop in commands
    assert set(app.engine._handlers) == commands


def test_a_second_handler_for_a_command_is_refused():
    class Group:
        async def stop(self, command: Stop):
            pass

    with pytest.raises(TypeError, match="Stop has two handlers"):
        find_handlers([Group(), Group()])


def test_the_protocol_defines_values_and_no_functions():
    modules = sorted(Path(protocol.__file__).parent.glob("*.py"))
    assert modules
    for path in modules:
        statements = ast.parse(path.read_text("utf-8")).body
        assert [node.name for node in statements if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef)] == []
