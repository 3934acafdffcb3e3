"""Indexing and searching the user's files."""
