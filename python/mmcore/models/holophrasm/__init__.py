"""Holophrasm's three networks: their training, and their use as a guide. Internal; needs torch."""
