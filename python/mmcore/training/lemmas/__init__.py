"""Trains the policy of the lemma view."""
