"""Trains the policy of the clause view."""
