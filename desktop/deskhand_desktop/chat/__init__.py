"""A conversation: its controller, which has no widgets, and the page that shows it."""
