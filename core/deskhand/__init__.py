"""The Deskhand engine. It imports no Qt; shells use `engine` and `protocol` only."""
