"""The one loop: retrieval, the prompt and its budget, the model, and rounds of tool calls."""
