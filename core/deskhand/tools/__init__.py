"""The tools that a model can call, the router that chooses among them, and the gate that every call passes."""
