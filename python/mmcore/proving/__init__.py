"""Searching for proofs, and their results."""
