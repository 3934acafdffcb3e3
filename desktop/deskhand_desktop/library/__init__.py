"""The Library page and the source pane."""
