"""Where things are kept: folders and secrets."""
