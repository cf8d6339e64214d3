"""Puts new proofs into the text of a database, and leaves every other byte as it was."""

import textwrap
from collections.abc import Iterable

from mmcore import _core
from mmcore._results import Result
from mmcore.errors import DatabaseError, Error

WIDTH = 79


def check_in_root_file(database: _core.Database, labels: Iterable[str]) -> None:
    """Refuse theorems that stand in an included file, which is never rewritten."""
    for label in labels:
        if file := database.site(label)[0]:
            path = database.sources()[file][0]
            raise Error(f"cannot write a proof of `{label}`: it is in the included file {path}")


def rewritten(database: _core.Database, results: Iterable[Result]) -> bytes:
    """The root file with the proofs of `results`. The kernel checks each as written."""
    proved = {result.label: result for result in results if result.proof is not None}
    check_in_root_file(database, proved)
    path, raw = database.sources()[0]
    text = raw.decode("ascii")
    newline = "\r\n" if "\r\n" in text else "\n"
    pieces, done = [], 0
    for label in sorted(proved, key=database.site):
        _, lead, start, end = database.site(label)
        before = text[text.rfind("\n", 0, lead) + 1 : lead]
        indent = before if before.isspace() else ""
        declared = database.disjoint_groups(label)
        missing = [
            f"$d {a} {b} $."
            for a, b in proved[label].disjoint
            if not any(a in group and b in group for group in declared)
        ]
        # A block of its own keeps the new pairs from binding later statements.
        opening = "".join(f"{line}{newline}{indent}" for line in ["${", *missing] if missing)
        closing = f"{newline}{indent}$}}" if missing else ""
        proof = newline.join(["", *_wrapped(proved[label].proof or "", indent + "  ")])
        pieces += [text[done:lead], opening, text[lead:start], proof, closing]
        done = end + len("$.")
    content = "".join([*pieces, text[done:]]).encode()

    written = _core.Database(path, 1, content)
    for label in proved:
        if not written.verify_one(label):
            raise DatabaseError(f"the new proof of `{label}` holds a `?`")
    return content


def _wrapped(proof: str, indent: str) -> list[str]:
    """A proof and its `$.` as lines. The letters of a compressed proof may break anywhere."""
    indent = indent.expandtabs()[: WIDTH // 2]
    labels, letters = proof.rsplit(") ", 1) if proof.startswith("(") else (proof, "")
    lines = textwrap.wrap(
        f"{labels})" if letters else labels,
        WIDTH,
        initial_indent=indent,
        subsequent_indent=indent,
        break_long_words=False,
        break_on_hyphens=False,
    )
    if letters and (room := WIDTH - len(lines[-1]) - 1) > 0:
        lines[-1] += f" {letters[:room]}"
        letters = letters[room:]
    lines += textwrap.wrap(letters, WIDTH, initial_indent=indent, subsequent_indent=indent)
    if len(lines[-1]) + len(" $.") > WIDTH:
        return [*lines, f"{indent}$."]
    return [*lines[:-1], f"{lines[-1]} $."]
