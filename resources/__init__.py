"""Data files that ship with Deskhand."""
