"""Runs in a worker: the LanceDB tables of a collection, and searching them."""

import gc
import importlib


def _import_lancedb() -> None:
    """A first search waits for this import, which makes many objects and little garbage, so the collector rests."""
    gc.disable()
    try:
        importlib.import_module("lancedb")
        gc.freeze()  # later collections skip them too
    finally:
        gc.enable()


_import_lancedb()
