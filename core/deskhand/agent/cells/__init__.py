"""Looks figures up in the tables of passages and calculates with them, for a model that would get that wrong."""
