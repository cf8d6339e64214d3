"""Finding lemmas and notation by words, label, pattern or goal, as `docs/finding.md` describes."""
