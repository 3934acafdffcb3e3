"""One turn of a conversation: retrieval, the prompt, its budget and the answer."""
