"""Compares each statement of an answer with the passages that its writer was given. `answer.check` is the way in."""
