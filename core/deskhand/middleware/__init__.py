"""The one chain that every agent run, model request and tool call passes, and the units on it."""
