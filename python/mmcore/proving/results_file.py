"""The JSON Lines files that hold results."""

import json
import warnings
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import asdict
from pathlib import Path
from typing import Any

from mmcore.errors import Error
from mmcore.proving.cause import cause_from_values
from mmcore.proving.result import Result, from_values
from mmcore.support.files import check_output, holds, read_text, write_atomically
from mmcore.support.locks import locked

FORMAT = 1

RunSettings = Mapping[str, object]

_ADVICE = "give another results file"
_ROW_TYPES: dict[str, tuple[type, ...]] = {
    "label": (str,),
    "proof": (str, type(None)),
    "disjoint": (list,),
    "reason": (str, type(None)),
    "gaps": (list,),
    "seconds": (float, int),
    "passes": (int,),
    "expanded": (int,),
    "steps": (int,),
    "tree_goals": (int,),
    "rests_on": (list,),
    "settings_digest": (str,),
    "subgoals": (list,),
    "unused_hypotheses": (list,),
    "cause": (dict, type(None)),
}
# Only a file that a later run can go on with has one of these among its settings.
_LOG_KEYS = {"split", "sample"}
# The values of the keys that a row may lack.
_OPTIONAL: dict[str, object] = {
    "rests_on": [],
    "settings_digest": "",
    "subgoals": [],
    "unused_hypotheses": [],
    "cause": None,
}


def check_replaceable(path: Path, inputs: Iterable[Path] = ()) -> None:
    """Refuse to write one run's results over anything but those of another such run."""
    for number, line in enumerate(check_output(path, inputs).splitlines(), 1):
        if not line.strip():
            continue
        try:
            _, settings = _parse(json.loads(line), "")
            is_own = _LOG_KEYS.isdisjoint(settings)
        except (ValueError, RecursionError, Error):
            is_own = False
        if not is_own:
            raise Error(f"{path}:{number} holds an evaluation, a long run or other data; {_ADVICE}")
    if path.exists():
        # An evaluation's file is empty until its first result, so only its lock tells.
        with locked(path, wait=False):
            pass


def write_results(path: Path, results: Iterable[Result], settings: RunSettings) -> None:
    """Replace the results of an earlier `prove` or `shorten`."""
    check_replaceable(path)
    write_atomically(path, b"".join(_line(result, settings) for result in results))


def read_results(path: Path) -> Iterator[tuple[str, Result]]:
    """The results of any run, each with its file and line."""
    for number, line in enumerate(read_text(path).split("\n"), 1):
        if line.strip():
            place = f"{path}:{number}"
            result, _ = _parse(_decode(line, place), place)
            yield place, result


def _decode(line: str, place: str) -> object:
    try:
        return json.loads(line)
    except (ValueError, RecursionError) as error:
        raise Error(f"{place}: this is not a line of results: {error}") from error


class ResultsLog:
    """A results file that grows by one line a theorem, and that a later run can go on with."""

    def __init__(
        self, path: Path, settings: RunSettings, results: dict[str, Result], any_search: bool
    ) -> None:
        self.path = path
        self.settings = settings
        self.results = results
        self._binding_digests: set[str] = set()
        if not any_search:
            self._binding_digests = {result.settings_digest for result in results.values()} - {""}

    def add(self, result: Result) -> None:
        # Only a finished search tells its constants, so this cannot be checked any sooner.
        if result.settings_digest and self._binding_digests - {result.settings_digest}:
            raise Error(f"{self.path} was made with other constants of the search; {_ADVICE}")
        line = _line(result, self.settings)
        try:
            with self.path.open("ab", buffering=0) as file:
                size = file.tell()
                if file.write(line) != len(line):
                    file.truncate(size)
                    raise Error(f"cannot write {self.path}: there is no space left")
        except OSError as error:
            raise Error(f"cannot write {self.path}: {error.strerror}") from error
        self.results[result.label] = result


@contextmanager
def open_log(
    path: Path,
    settings: RunSettings,
    labels: list[str],
    inputs: Iterable[Path],
    *,
    any_search: bool = False,
) -> Iterator[ResultsLog]:
    """The log at `path`, with the results that it has for `labels`. Another run is refused it.

    A pass rate belongs to one search, so its rows must all come from the same model and constants.
    Where only the proofs matter, `any_search` accepts the rows of other models and releases.
    """
    check_output(path, inputs)
    required = dict(settings)
    if any_search:
        del required["model"]
    while True:
        with locked(path, wait=False, create=True):
            results, lines = _read_log(path, required, set(labels))
            tidy = "".join(f"{line}\n" for line in lines).encode()
            if holds(path, tidy):
                yield ResultsLog(path, settings, results, any_search)
                return
            # This drops a line that a kill cut short, repeated rows, and an editor's blank lines.
            # The new file needs a lock of its own, so the loop starts again.
            write_atomically(path, tidy)


def _read_log(
    path: Path, settings: RunSettings, labels: set[str]
) -> tuple[dict[str, Result], list[str]]:
    """The first result for each theorem, and the lines that hold those."""
    results: dict[str, Result] = {}
    lines = read_text(path).split("\n")
    kept = []
    repeats = 0
    for number, line in enumerate(lines, 1):
        if not line.strip():
            continue
        place = f"{path}:{number}"
        try:
            row = _decode(line, place)
        except Error:
            if number == len(lines) and _is_cut_short(line, labels):
                break
            raise
        result, stored = _parse(row, place)
        for name, value in settings.items():
            if (old := stored.get(name)) != value:
                raise Error(f"{place}: this was made with {name} {old}, not {value}; {_ADVICE}")
        if result.label not in labels:
            raise Error(f"{place}: `{result.label}` is not in this sample")
        if result.label in results:
            repeats += 1
        else:
            results[result.label] = result
            kept.append(line.strip())
    if repeats:
        # Keeping the better of two attempts would give those theorems twice the budget.
        message = f"{path} repeats a theorem in {repeats:,} rows; the first row of each is kept"
        warnings.warn(message, stacklevel=1)
    return results, kept


def _is_cut_short(line: str, labels: set[str]) -> bool:
    """Whether `line` starts as the row of one of `labels` would."""
    starts = (f'{{"label": "{label}", "proof": ' for label in labels)
    return any(start.startswith(line[: len(start)]) for start in starts)


def _line(result: Result, settings: RunSettings) -> bytes:
    row = {name: getattr(result, name) for name in _ROW_TYPES}
    if result.cause is not None:
        row["cause"] = asdict(result.cause)
    row |= {"format": FORMAT, "settings": dict(settings)}
    if not result.settings_digest:
        del row["settings_digest"]
    return json.dumps(row).encode() + b"\n"


def _parse(row: object, place: str) -> tuple[Result, RunSettings]:
    """The result in a row, and the settings that it was made with."""
    if not isinstance(row, dict) or not isinstance(row.get("settings"), dict):
        raise Error(f"{place}: mmcore did not write this line; {_ADVICE}")
    if row.get("format") != FORMAT:
        raise Error(f"{place}: this release reads format {FORMAT}, not {row.get('format')}")
    values: dict[str, Any] = _OPTIONAL | row
    for name, kind in _ROW_TYPES.items():
        if name not in values or not isinstance(values[name], kind):
            raise Error(f"{place}: `{name}` is missing or has the wrong type")
    if not all(isinstance(pair, list) and len(pair) == 2 for pair in values["disjoint"]):
        raise Error(f"{place}: `disjoint` must be a list of pairs")
    if values["cause"] is not None:
        try:
            values["cause"] = cause_from_values(values["cause"])
        except (KeyError, TypeError, ValueError) as error:
            raise Error(f"{place}: `cause` lacks a key or has the wrong type") from error
    return from_values({name: values[name] for name in _ROW_TYPES}), row["settings"]
