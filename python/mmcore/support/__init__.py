"""Plumbing that knows nothing of Metamath: files, signals, progress, arrays and devices."""
