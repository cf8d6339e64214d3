"""The PyTorch definitions of the prover's networks. Internal."""
