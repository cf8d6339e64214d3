"""Training the default model: its policy, and then its critic."""
