"""The Model Context Protocol server, through which language models write proofs."""
