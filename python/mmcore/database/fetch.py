"""Downloads the benchmark's set.mm."""

from pathlib import Path

from mmcore.errors import Error
from mmcore.support.files import StrPath

COMMIT = "55fe226d84fca15cf4fbb6bcc0e3ee0e00fe640e"
URL = f"https://raw.githubusercontent.com/metamath/set.mm/{COMMIT}/set.mm"
SHA256 = "4d93307bc81337a621031739acfffb4159175f94fb90e727f4a231401091e45b"


def fetch(*, url: str | None = None, cache: StrPath | None = None, progress: bool = False) -> Path:
    """The path of set.mm of 28 December 2020, downloaded unless the cache holds it intact.

    `url` names a mirror of that same file. `cache` is a folder, by default the user's cache.
    `progress` shows a bar on the terminal.
    """
    import pooch

    from mmcore.support.progress import DownloadBar

    url = url or URL
    folder = Path(pooch.os_cache("mmcore") if cache is None else cache)
    try:
        with DownloadBar(visible=progress) as bar:
            download = pooch.HTTPDownloader(progressbar=bar, chunk_size=1 << 16)
            path = pooch.retrieve(url, f"sha256:{SHA256}", "set.mm", folder, downloader=download)
    except OSError as error:
        raise Error(f"cannot fetch {url} into {folder}: {error}") from error
    except ValueError as error:
        raise Error(f"{url} did not give the benchmark's set.mm: {error}") from error
    return Path(path)
