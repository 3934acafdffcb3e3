"""SQLite: the conversation log, collections and settings."""
