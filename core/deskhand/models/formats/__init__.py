"""How each family of models writes reasoning and tool calls. Pure Python: nothing here imports llama.cpp."""
