"""Commands, events and the values they carry. Everything here is immutable."""
