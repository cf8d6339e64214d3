import shutil
import socket
import threading
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler
from importlib import import_module

import pytest

import mmcore


@pytest.fixture
def mirror(tmp_path, monkeypatch):
    """A local server: its folder, and the URL of set.mm in it."""
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    folder = tmp_path / "served"
    folder.mkdir()
    server = HTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=folder))
    threading.Thread(target=server.serve_forever, daemon=True).start()
    yield folder, f"http://127.0.0.1:{server.server_port}/set.mm"
    server.shutdown()
    server.server_close()


def test_fetch_downloads_once_and_repairs_its_cache(cli, mirror, databases, tmp_path):
    (folder, url), cached = mirror, tmp_path / "cache" / "set.mm"
    cached.parent.mkdir()
    cached.write_text("damaged")
    shutil.copy(databases / "set.mm", folder)
    done = cli("fetch", "--url", url, "--cache", cached.parent)
    assert (done.returncode, done.stdout) == (0, f"{cached}\n")
    assert cached.read_bytes() == (databases / "set.mm").read_bytes()
    (folder / "set.mm").unlink()
    assert cli("fetch", "--url", url, "--cache", cached.parent).stdout == f"{cached}\n"


@pytest.mark.parametrize(("content", "cause"), [(None, "404"), ("$( other $)", "SHA256")])
def test_a_failed_download_leaves_nothing(cli, mirror, tmp_path, content, cause):
    folder, url = mirror
    if content is not None:
        (folder / "set.mm").write_text(content)
    done = cli("fetch", "--url", url, "--cache", tmp_path / "cache")
    assert done.returncode == 1 and cause in done.stderr
    assert list((tmp_path / "cache").iterdir()) == []


def test_a_silent_server_is_given_up_on(tmp_path, monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.setattr(import_module("mmcore.database.fetch"), "TIMEOUT", 0.2)
    with (
        socket.create_server(("127.0.0.1", 0)) as server,
        pytest.raises(mmcore.Error, match="timed out"),
    ):
        mmcore.fetch(url=f"http://127.0.0.1:{server.getsockname()[1]}/set.mm", cache=tmp_path)
