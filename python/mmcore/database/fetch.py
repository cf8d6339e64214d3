"""Downloads the benchmark's set.mm, and today's databases."""

import hashlib
import re
import tempfile
import warnings
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from mmcore import _core
from mmcore.errors import DatabaseError, Error
from mmcore.support.cache import cache_folder
from mmcore.support.files import (
    StrPath,
    holds,
    make_folder,
    read_bytes,
    write_atomically,
    write_beside,
)

COMMIT = "55fe226d84fca15cf4fbb6bcc0e3ee0e00fe640e"
URL = f"https://raw.githubusercontent.com/metamath/set.mm/{COMMIT}/set.mm"
SHA256 = "4d93307bc81337a621031739acfffb4159175f94fb90e727f4a231401091e45b"
CURRENT = "https://raw.githubusercontent.com/metamath/set.mm/develop"
NAMES = ("set", "iset", "nf", "hol", "ql", "peano", "big-unifier", "demo0", "miu")
# How many seconds the server may stay silent.
TIMEOUT = 30.0


def fetch(
    name: str | None = None,
    *,
    url: str | None = None,
    cache: StrPath | None = None,
    progress: bool = False,
) -> Path:
    """The path of set.mm of 28 December 2020, downloaded unless the cache holds it intact.

    `url` names a mirror of that same file. `cache` is a folder, by default the user's cache; one
    that holds another database as `set.mm` is refused. Any other content of that name is kept under
    a new one. `progress` shows a bar on the terminal.

    With a `name`, such as `"set.mm"` or `"iset.mm"`, it downloads today's version of that database
    instead. A copy that was edited since the last download is kept under a new name.
    """
    folder = Path(cache_folder() if cache is None else cache).expanduser().resolve()
    if name is not None:
        return _fetch_current(name, url, folder / "current" if cache is None else folder, progress)
    make_folder(folder)
    path = folder / "set.mm"
    old = read_bytes(path) if path.exists() else b""
    if hashlib.sha256(old).hexdigest() == SHA256:
        return path
    if cache is not None and old and _is_database(path):
        raise Error(f"will not replace {path}: it is a database, but not the benchmark's")
    content, _ = _download(url or URL, folder, progress)
    if (digest := hashlib.sha256(content).hexdigest()) != SHA256:
        raise Error(
            f"{url or URL} did not give the benchmark's set.mm: its SHA256 hash is {digest}"
        )
    # The copy may have been damaged, but someone may also have written proofs into it.
    if path.exists() and (old := read_bytes(path)) not in (b"", content):
        _keep(path, old)
    write_atomically(path, content)
    return path


def _fetch_current(name: str, url: str | None, folder: Path, progress: bool) -> Path:
    if name.removesuffix(".mm") not in NAMES:
        known = ", ".join(f"{each}.mm" for each in NAMES)
        raise Error(f"there is no database `{name}` to fetch: choose from {known}")
    path = folder / f"{name.removesuffix('.mm')}.mm"
    url = url or f"{CURRENT}/{path.name}"
    note = folder / f".{path.name}.sha256"
    make_folder(folder)
    content, headers = _download(url, folder, progress)
    if doubt := _why_incomplete(content, headers):
        raise Error(f"{url} may not have given the whole database: {doubt}")
    try:
        if not _core.Database(path, 1, content).labels():
            raise DatabaseError("it has no statement")
    except DatabaseError as error:
        raise Error(f"{url} did not give a database: {error}") from error
    # The note tells an earlier download, which may go, from someone's work.
    old = read_bytes(path) if path.exists() else content
    if old != content and not holds(note, hashlib.sha256(old).hexdigest().encode()):
        _keep(path, old)
    write_atomically(path, content)
    write_atomically(note, hashlib.sha256(content).hexdigest().encode())
    return path


def _why_incomplete(content: bytes, headers: Mapping[str, str]) -> str | None:
    """A database that is cut between two statements still reads, so its end needs other evidence.

    The HTTP library refuses an answer that stops before its stated length or its last chunk.
    """
    is_chunked = "chunked" in headers.get("Transfer-Encoding", "").lower()
    if not is_chunked and not headers.get("Content-Length", "").isdecimal():
        return "the server does not state its length, so a broken connection would go unnoticed"
    # set.mm marks its parts in this way, which also shows up a mirror whose own copy is cut.
    begun = re.findall(rb"\$\( Begin \$\[ (\S+) \$\] \$\)", content)
    ended = re.findall(rb"\$\( End \$\[ (\S+) \$\] \$\)", content)
    for part in reversed(begun):
        if part not in ended:
            return f"it stops inside its part {part.decode(errors='replace')}"
    return None


def _keep(path: Path, old: bytes) -> None:
    place = write_beside(path, "old", old)
    warnings.warn(f"{path} had changed; what it held is now in {place}", stacklevel=3)


def _is_database(path: Path) -> bool:
    try:
        return bool(_core.Database(path, 1).labels())
    except DatabaseError:
        return False


def _download(url: str, folder: Path, progress: bool) -> tuple[bytes, Mapping[str, str]]:
    """The content at `url`, and the headers of the answer that held it."""
    import pooch

    from mmcore.support.progress import DownloadBar

    headers: list[Mapping[str, str]] = []

    def note_headers(response: Any, **_: object) -> None:
        headers.append(response.headers)

    try:
        with (
            tempfile.TemporaryDirectory(dir=folder) as drafts,
            DownloadBar(visible=progress) as bar,
        ):
            draft = Path(drafts, "set.mm")
            download = pooch.HTTPDownloader(
                progressbar=bar,
                chunk_size=1 << 16,
                timeout=TIMEOUT,
                hooks={"response": note_headers},
            )
            download(url, draft, None)
            content = draft.read_bytes()
    except (OSError, ValueError) as error:
        raise Error(f"cannot fetch {url} into {folder}: {error}") from error
    # Any earlier answers were redirections.
    return content, headers[-1]
