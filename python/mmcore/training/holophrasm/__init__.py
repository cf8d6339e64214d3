"""Training Holophrasm's three networks."""
