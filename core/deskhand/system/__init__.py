"""Child processes, HTTP and text functions that several capabilities share."""
