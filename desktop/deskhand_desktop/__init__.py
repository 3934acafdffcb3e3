"""The window and the command line: two thin shells over the engine."""
