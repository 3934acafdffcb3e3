"""Exact queries over the tables in the user's files. `tool` runs in the engine, and calls `queries` in a worker."""
