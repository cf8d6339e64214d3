"""Training the prover's networks. Internal: `mmcore.train` is the way in."""
