"""What can lead a search: the default policy, Holophrasm, or a guide of the caller."""
