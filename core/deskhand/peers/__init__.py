"""Other agents, reached over A2A."""
