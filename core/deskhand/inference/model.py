"""The declaration of a small model."""

from typing import Any

from deskhand.protocol.base import Text, Value

# What a loader gets: the local path of each of the model's files, or else what the model's converter returned.
Manifest = dict[str, Any]


class SmallModel(Value):
    """Functions are named as "module:function", so that only workers import them."""

    kind: str  # models of one kind share their workers, and a folder in the cache
    name: str  # a hub repository or a folder
    worker_name: Text  # what an error calls its process
    loader: str  # takes the manifest, and returns the model ready for use
    # For each file, the names that it may have, best first. A model without files ships with Deskhand.
    files: tuple[tuple[str, ...], ...] = ()
    # Runs once after the download. Takes the model and the paths of its files, and returns the manifest.
    converter: str | None = None
    calls_at_once: int = 1
    time_limit: float | None = None  # seconds for one call; needs `calls_at_once` to be 1
    idle_seconds: float = 300  # how long it stays loaded after an interactive request
