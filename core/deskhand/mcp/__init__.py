"""The MCP client: configuration, connections and elicitation."""
