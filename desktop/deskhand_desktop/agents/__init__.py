"""The Agents page, and the diagram of a team."""
