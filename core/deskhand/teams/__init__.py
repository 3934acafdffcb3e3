"""Agents and teams: their files and versions, and running them on the one loop."""
