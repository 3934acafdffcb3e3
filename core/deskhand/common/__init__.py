"""Small pure functions over protocol values, which the engine and the shells both need."""
