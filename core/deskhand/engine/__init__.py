"""Commands in, events out."""

from deskhand.engine.engine import Engine

__all__ = ["Engine"]
