"""A copy of a database without the proofs of one split, from which a pass rate can be trusted."""

from pathlib import Path

from mmcore import _core
from mmcore.database.database import Database
from mmcore.errors import Error
from mmcore.support.files import StrPath, creating


def blind(database: Database, split: str, output: StrPath) -> int:
    """Write the new file `output`, with `?` for each proof of `split`. Return how many those are.

    All else stays as it is, byte for byte.
    """
    path = Path(output)
    labels = database.theorems(split)
    core = database._core
    text = core.text()
    pieces = []
    copied = 0
    for label in labels:
        site = core.site(label)
        if site.file:
            raise Error(
                f"cannot blind `{label}`: it is in the included file {core.path(site.file)}, "
                "so join the files into one first"
            )
        pieces += [text[copied : site.proof_start], b" ? "]
        copied = site.proof_end
    blinded = b"".join([*pieces, text[copied:]])
    if len(core.paths()) > 1:
        _core.Database(path, 1, blinded)  # This refuses a folder where its includes are not found.
    with creating(path) as file_of_copy:
        file_of_copy.write(blinded)
    return len(labels)
