"""Running small models: downloading, loading and queueing them."""
