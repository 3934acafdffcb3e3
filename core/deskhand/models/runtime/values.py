"""Values that pass between the built-in back end and its worker."""

from deskhand.protocol.base import Value


class Load(Value):
    """A model, and how to load it."""

    path: str
    context: int
    projector: str
    cache_folder: str
    cache_bytes: int
    gpu_layers: int = 0


class Loaded(Value):
    context: int
    knows_tools: bool


class Speed(Value):
    """In tokens a second."""

    reading: float
    writing: float
