"""Which database a worksheet or a sketch is for, when no option and no setting says."""

from collections.abc import Callable
from pathlib import Path

from mmcore.errors import Error


def database_near(path: Path, root: str | None, is_open: Callable[[Path], object]) -> Path:
    """Look in the nearest folder that has `.mm` files, but not above the project's `root`.

    Of several, take the one that is open in the editor, or else set.mm.
    """
    found: list[Path] = []
    for folder in path.parents:
        found = list(folder.glob("*.mm"))
        if found or root is None or Path(root) not in folder.parents:
            break
    found = list(filter(is_open, found)) or found
    found = [each for each in found if each.name == "set.mm"] or found
    if len(found) != 1:
        raise Error("name a database: start the server with --database, or set mmcore.database")
    return found[0]
