"""Workbooks as people see them. Each file format has a module that yields its `tables.sheet.Sheet`s."""
