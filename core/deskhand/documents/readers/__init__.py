"""Runs in a worker: one reader for each format, all producing blocks. `documents.formats` lists them."""
