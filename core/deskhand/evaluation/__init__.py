"""Measures retrieval and answers on a test set or on the user's own files."""
