"""Finding each task's corpus: in the user's files, a database, the sweep's folder or a grammar."""

import re
from collections.abc import Sequence
from pathlib import Path

from mmcore.errors import Error
from mmcore.syntax import _english as english
from mmcore.syntax import _formulas as formulas
from mmcore.syntax._corpus import Corpus, read_corpus
from mmcore.syntax._folder import Folder
from mmcore.syntax._settings import FORMULAS, LANGUAGES, Settings


def default_tasks(data: Path | None) -> Sequence[str]:
    if data is None:
        return LANGUAGES
    found = sorted(path.stem for path in data.glob("*.train"))
    if not found:
        raise Error(f"{data} should be a folder with files NAME.train, NAME.test and NAME.gen")
    return found


def find_corpus(
    task: str, folder: Folder, settings: Settings, data: Path | None, database: Path | None
) -> Corpus:
    """The corpus for `task`. If the folder already has one, no other may take its place."""
    if not re.fullmatch(r"\w[\w .-]*", task):
        raise Error(f"{task!r} cannot name a task: use letters, digits, '.', '_' and '-'")
    stored = folder.corpus(task)
    if task == FORMULAS and database is not None:
        given = formulas.from_database(database, settings)
    elif data is not None:
        given = read_corpus(data, task)
    elif stored is not None:
        return stored
    elif task in LANGUAGES:
        return english.generate(task, settings)
    elif task == FORMULAS:
        raise Error("the formulas task needs a Metamath database: give one with --database")
    else:
        raise Error(
            f"there is no task {task!r}: choose from {', '.join((*LANGUAGES, FORMULAS))}, "
            "or give its files with --data"
        )
    if stored not in (None, given):
        raise Error(f"{folder.path} holds other data for the task {task}: use another folder")
    return given
