"""The Models page and the first-run set-up."""
