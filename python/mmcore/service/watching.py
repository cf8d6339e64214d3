"""Fills a worksheet each time that it is saved, for editors that have no language client."""

import time
from codecs import BOM_UTF8
from collections.abc import Callable
from pathlib import Path

from mmcore.errors import Error
from mmcore.models.budget import Budget
from mmcore.proving.prover import Cancelled, FilledWorksheet
from mmcore.proving.result import Result
from mmcore.service.loading import Loaded, MakeProver, Stamps, stamps, stamps_of_database
from mmcore.support.files import holds, read_bytes
from mmcore.support.locks import replace_if_unchanged

# How many seconds pass between two looks at the files.
LOOK_EVERY = 0.1


def watch(
    loaded: Loaded,
    make_prover: MakeProver,
    worksheet: Path,
    budget: Budget,
    report: Callable[[Result | Error], object],
) -> None:
    """Go on until a signal comes. A change to the database has it loaded again."""
    seen: Stamps = {}
    filled: bytes | None = None
    watched = [worksheet, *loaded.stamps]
    while True:
        while (now := stamps(watched)) == seen:
            time.sleep(LOOK_EVERY)
        seen = now
        try:
            if loaded.is_stale():
                database, filled = loaded.database, None
                # A file that is newly included is watched even if it cannot be read yet.
                seen = {worksheet: now[worksheet]} | stamps_of_database(database.path)
                watched = list(seen)
                loaded = Loaded.from_disk(database.path, database.threads, make_prover)
            if filled is None or not holds(worksheet, filled):
                filled = _fill(loaded, worksheet, budget, report)
        except Cancelled:
            filled = None
        except Error as error:
            filled = None
            report(error)


def _fill(
    loaded: Loaded, path: Path, budget: Budget, report: Callable[[Result], object]
) -> bytes | None:
    """What the file holds after that, or `None` if a newer edit came first."""
    old, saved = read_bytes(path), list[bytes]()

    def save(filled: FilledWorksheet) -> None:
        new = (BOM_UTF8 if old.startswith(BOM_UTF8) else b"") + filled.text.encode()
        if holds(path, old) and (new == old or replace_if_unchanged(path, old, new)):
            saved.append(new)
            report(filled.result)

    prover = loaded.prover()._until(lambda: not holds(path, old))
    # An editor may empty a file just before it writes it.
    if old.strip():
        prover.prove_worksheet(path, time=budget.time, passes=budget.passes, on_filled=save)
    return saved[0] if saved else None
