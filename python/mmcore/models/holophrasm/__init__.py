"""Holophrasm's three networks, their file, and their use in a search. Internal; needs torch."""
