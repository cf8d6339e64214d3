"""A Metamath database: reading it, and writing proofs into it."""
