"""The theme and the small widgets that every page is built from."""
