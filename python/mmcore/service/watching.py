"""Works on a worksheet or a sketch at each save, for editors that have no language client."""

import time
from codecs import BOM_UTF8
from collections.abc import Callable
from pathlib import Path

from mmcore.errors import Error
from mmcore.models.budget import Budget
from mmcore.proving.engine import Cancelled
from mmcore.proving.prover import FilledWorksheet, Prover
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
    """Fill `worksheet` in place at each save, until a signal comes."""

    def fill(prover: Prover, old: bytes) -> bytes | None:
        return _fill(prover, worksheet, old, budget, report)

    at_each_save(loaded, make_prover, worksheet, fill, report)


def at_each_save(
    loaded: Loaded,
    make_prover: MakeProver,
    path: Path,
    work: Callable[[Prover, bytes], bytes | None],
    report: Callable[[Error], object],
) -> None:
    """Go on until a signal comes. A change to the database has it loaded again.

    `work` gets what the file holds, and a prover that stops at the next save. It returns what the
    file holds after it, or `None` if a newer edit came first.
    """
    seen: Stamps = {}
    done: bytes | None = None
    watched = [path, *loaded.stamps]
    while True:
        while (now := stamps(watched)) == seen:
            time.sleep(LOOK_EVERY)
        seen = now
        try:
            if loaded.is_stale():
                database = loaded.database
                done = None
                # A file that is newly included is watched even if it cannot be read yet.
                seen = {path: now[path]} | stamps_of_database(database.path)
                watched = list(seen)
                loaded = Loaded.from_disk(database.path, database.threads, make_prover)
            if done is None or not holds(path, done):
                done = _work_on(loaded, path, work)
        except Cancelled:
            done = None
        except Error as error:
            done = None
            report(error)


def _work_on(
    loaded: Loaded, path: Path, work: Callable[[Prover, bytes], bytes | None]
) -> bytes | None:
    old = read_bytes(path)
    # An editor may empty a file just before it writes it.
    if not old.strip():
        return None
    return work(loaded.prover().until(lambda: not holds(path, old)), old)


def _fill(
    prover: Prover, path: Path, old: bytes, budget: Budget, report: Callable[[Result], object]
) -> bytes | None:
    saved: list[bytes] = []

    def save(filled: FilledWorksheet) -> None:
        new = (BOM_UTF8 if old.startswith(BOM_UTF8) else b"") + filled.text.encode()
        if holds(path, old) and (new == old or replace_if_unchanged(path, old, new)):
            saved.append(new)
            report(filled.result)

    prover.prove_worksheet(path, time=budget.time, passes=budget.passes, on_filled=save)
    return saved[0] if saved else None
