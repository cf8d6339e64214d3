"""Finding each task's corpus: in the user's files, a database, the sweep's folder or a grammar."""

import re
from collections.abc import Sequence
from pathlib import Path

from mmcore.errors import Error
from mmcore.syntax import _english as english
from mmcore.syntax import _formulas as formulas
from mmcore.syntax._corpus import Corpus, read_corpus
from mmcore.syntax._folder import Folder
from mmcore.syntax._settings import FORMULAS, LANGUAGES, RECOMBINED, Settings


def default_tasks(data: Path | None) -> Sequence[str]:
    if data is None:
        return LANGUAGES
    found = sorted(path.stem for path in data.glob("*.train"))
    if not found:
        raise Error(f"{data} should be a folder with files NAME.train, NAME.test and NAME.gen")
    return found


def check_name(name: str, kind: str) -> None:
    """Refuse a name that could not be that of a folder."""
    if not re.fullmatch(r"\w[\w .-]*", name):
        raise Error(f"{name!r} cannot name {kind}: use letters, digits, '.', '_' and '-'")


def find_corpus(
    task: str, folder: Folder, settings: Settings, data: Path | None, database: Path | None
) -> Corpus:
    """The corpus for `task`. If the folder already has one, no other may take its place."""
    check_name(task, "a task")
    stored = folder.corpus(task)
    if task in (FORMULAS, RECOMBINED) and database is not None:
        given = formulas.from_database(database, settings, task == RECOMBINED)
    elif data is not None:
        given = read_corpus(data, task)
    elif stored is not None:
        return stored
    elif task in LANGUAGES:
        return english.generate(task, settings)
    elif task in (FORMULAS, RECOMBINED):
        raise Error(f"the {task} task needs a Metamath database: give one with --database")
    else:
        tasks = ", ".join((*LANGUAGES, FORMULAS, RECOMBINED))
        raise Error(
            f"there is no task {task!r}: choose from {tasks}, or give its files with --data"
        )
    if stored not in (None, given):
        raise Error(f"{folder.path} holds other data for the task {task}: use another folder")
    return given
