"""Commands in, events out."""

from deskhand.engine.engine import Engine
from deskhand.settings.paths import home
from deskhand.system.programs import command_line

__all__ = ["Engine", "command_line", "home"]
