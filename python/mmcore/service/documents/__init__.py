"""Open documents: what is known of each version, and the searches for what is open in it."""
