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
    path, labels, sources = Path(output), database.theorems(split), database._core.sources()
    text, pieces, copied = sources[0][1], [], 0
    for label in labels:
        site = database._core.site(label)
        if site.file:
            raise Error(
                f"cannot blind `{label}`: it is in the included file {sources[site.file][0]}, "
                "so join the files into one first"
            )
        pieces += [text[copied : site.proof_start], b" ? "]
        copied = site.proof_end
    blinded = b"".join([*pieces, text[copied:]])
    if len(sources) > 1:
        _core.Database(path, 1, blinded)  # This refuses a folder where its includes are not found.
    with creating(path) as file_of_copy:
        file_of_copy.write(blinded)
    return len(labels)
