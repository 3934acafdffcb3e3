"""Where the user decides about tool calls, and answers servers."""
