"""Downloads the benchmark's set.mm, and today's databases."""

import hashlib
import tempfile
import warnings
from pathlib import Path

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
    content = _download(url or URL, folder, progress)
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
    url, note = url or f"{CURRENT}/{path.name}", folder / f".{path.name}.sha256"
    make_folder(folder)
    content = _download(url, folder, progress)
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


def _keep(path: Path, old: bytes) -> None:
    place = write_beside(path, "old", old)
    warnings.warn(f"{path} had changed; what it held is now in {place}", stacklevel=3)


def _is_database(path: Path) -> bool:
    try:
        return bool(_core.Database(path, 1).labels())
    except DatabaseError:
        return False


def _download(url: str, folder: Path, progress: bool) -> bytes:
    import pooch

    from mmcore.support.progress import DownloadBar

    try:
        with (
            tempfile.TemporaryDirectory(dir=folder) as drafts,
            DownloadBar(visible=progress) as bar,
        ):
            draft = Path(drafts, "set.mm")
            download = pooch.HTTPDownloader(progressbar=bar, chunk_size=1 << 16, timeout=TIMEOUT)
            download(url, draft, None)
            content = draft.read_bytes()
    except (OSError, ValueError) as error:
        raise Error(f"cannot fetch {url} into {folder}: {error}") from error
    return content
