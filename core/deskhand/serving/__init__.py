"""Work that the user does not type: A2A callers, other assistants over MCP, and triggers."""
