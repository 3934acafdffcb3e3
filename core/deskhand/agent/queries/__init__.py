"""Questions about the rows of a table, which Deskhand turns into SQL, runs and puts into words itself."""
