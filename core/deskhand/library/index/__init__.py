"""Runs in a worker: the LanceDB tables of a collection, and searching them."""
