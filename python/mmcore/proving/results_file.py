"""The JSON Lines files that hold results."""

import json
from collections.abc import Iterable, Mapping
from dataclasses import asdict
from pathlib import Path

from mmcore.errors import Error
from mmcore.proving.result import Result, from_values
from mmcore.support.files import check_writable, read_text, write_atomically

FORMAT = 1

Settings = Mapping[str, object]


def check_replaceable(path: Path) -> None:
    """Refuse to write one run's results over anything but those of another such run."""
    check_writable(path)
    try:
        with path.open("rb") as file:
            first = file.readline()
    except FileNotFoundError:
        return
    except OSError as error:
        raise Error(f"cannot read {path}: {error.strerror}") from error
    if first and (b'{"label": ' not in first or b'"split": ' in first):
        raise Error(f"{path} holds an evaluation or other data; give another results file")


def write_results(path: Path, results: Iterable[Result], settings: Settings) -> None:
    write_atomically(path, b"".join(_line(result, settings) for result in results))


def _line(result: Result, settings: Settings) -> bytes:
    row = asdict(result) | {"format": FORMAT, "settings": dict(settings)}
    return json.dumps(row).encode() + b"\n"


class ResultsLog:
    """A results file that grows by one line a theorem, and that a later run can go on with."""

    def __init__(self, path: Path, settings: Settings, labels: Iterable[str]) -> None:
        self.path, self.settings = path, settings
        self.results: dict[str, Result] = {}
        check_writable(path)
        if path.exists():
            self._read(set(labels))
        # This drops a line that a kill cut short, and whatever an editor added.
        write_results(path, self.results.values(), settings)

    def add(self, result: Result) -> None:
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

    def _read(self, labels: set[str]) -> None:
        lines = read_text(self.path).split("\n")
        for number, line in enumerate(lines, 1):
            if not line.strip():
                continue
            place = f"{self.path}:{number}"
            try:
                row = json.loads(line)
            except ValueError as error:
                if number == len(lines) and '{"label": '.startswith(line[:10]):
                    break
                raise Error(f"{place}: this is not a line of results: {error}") from error
            result = self._result(row, place)
            if result.label not in labels or result.label in self.results:
                raise Error(f"{place}: `{result.label}` is repeated, or not in this sample")
            self.results[result.label] = result

    def _result(self, row: object, place: str) -> Result:
        advice = "give another results file"
        if not isinstance(row, dict) or not isinstance(row.get("settings"), dict):
            raise Error(f"{place}: mmcore did not write this line; {advice}")
        if row.get("format") != FORMAT:
            raise Error(f"{place}: this release reads format {FORMAT}, not {row.get('format')}")
        for name, value in self.settings.items():
            if (stored := row["settings"].get(name)) != value:
                raise Error(f"{place}: this was made with {name} {stored}, not {value}; {advice}")
        for name, kind in _ROW_TYPES.items():
            if name not in row or not isinstance(row[name], kind):
                raise Error(f"{place}: `{name}` is missing or has the wrong type")
        if not all(isinstance(pair, list) and len(pair) == 2 for pair in row["disjoint"]):
            raise Error(f"{place}: `disjoint` must be a list of pairs")
        return from_values({name: row[name] for name in _ROW_TYPES})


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
}
