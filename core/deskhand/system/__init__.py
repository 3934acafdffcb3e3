"""Child processes, HTTP and text helpers that several capabilities share."""
