"""Models behind a provider's or a server's API, through the vendors' SDKs."""
