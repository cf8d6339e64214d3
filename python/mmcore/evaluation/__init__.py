"""Pass rates on a split of a database, on this machine or on a Ray cluster."""
