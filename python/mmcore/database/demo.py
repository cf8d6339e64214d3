"""The small database that ships with the package."""

from pathlib import Path

from mmcore.database.database import Database


def demo() -> Database:
    """A library of propositional logic whose proofs are all open: `Prover(demo()).prove()`."""
    return Database(Path(__file__).with_name("demo.mm"))
