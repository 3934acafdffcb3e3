"""Runs in a worker: the LanceDB tables of a collection, and searching them."""

import importlib

import pydantic


def _import_lancedb() -> None:
    """Half of its import goes on argument checks for a REST client that Deskhand never uses, so those are left off."""
    checked = pydantic.validate_call
    pydantic.validate_call = lambda function=None, **options: function or checked(**options)  # type: ignore[assignment]
    try:
        importlib.import_module("lancedb")
    finally:
        pydantic.validate_call = checked


_import_lancedb()
