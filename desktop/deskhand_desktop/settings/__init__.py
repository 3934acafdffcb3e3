"""The Settings and Diagnostics pages, and backups."""
