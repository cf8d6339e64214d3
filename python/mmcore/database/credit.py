"""The tag with which a description names who contributed a theorem, and when."""

import getpass
import re
import subprocess
import unicodedata
from contextlib import suppress
from datetime import date
from pathlib import Path

from mmcore.errors import Error

# `metamath` wants these whatever the user's language is.
_MONTHS = ("Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec")
_TAG = re.compile(r"\(Contributed\s+by\s")
# These would end the name early, or start some markup of a comment.
_MARKUP = re.compile(r"[$,()`~\[\]<>_]")


def author_name(given: str | None, folder: Path) -> str:
    """The name that is given, or else git's for `folder`, as it can stand in a database."""
    name = given or _git_user(folder) or _login()
    letters = (
        each for each in unicodedata.normalize("NFKD", name) if not unicodedata.combining(each)
    )
    plain = " ".join(_MARKUP.sub(" ", "".join(letters)).split())
    if not plain:
        raise Error("a new theorem needs the name of its author: give --author")
    if not (plain.isascii() and plain.isprintable()):
        raise Error(f"a database holds only ASCII, so spell the name {name!r} that way in --author")
    return plain


def credited(description: str, author: str) -> str:
    """`description` with today's tag at its end, unless it has one."""
    if _TAG.search(description):
        return description
    today = date.today()
    day = f"{today.day}-{_MONTHS[today.month - 1]}-{today.year}"
    return f"{description} (Contributed by {author}, {day}.)"


def _git_user(folder: Path) -> str:
    with suppress(OSError):
        command = ["git", "config", "user.name"]
        done = subprocess.run(command, cwd=folder, stdin=subprocess.DEVNULL, capture_output=True)
        return done.stdout.decode(errors="replace").strip()
    return ""


def _login() -> str:
    with suppress(OSError, KeyError):
        return getpass.getuser()
    return ""
