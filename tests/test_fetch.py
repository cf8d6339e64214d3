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


def test_todays_databases_are_fetched_by_name(mirror, logic_text, tmp_path, monkeypatch):
    folder, url = mirror
    monkeypatch.setattr(import_module("mmcore.database.fetch"), "CURRENT", url.rpartition("/")[0])
    monkeypatch.setenv("MMCORE_CACHE", str(tmp_path / "cache"))

    def fetched(day):
        (folder / "iset.mm").write_text(f"{logic_text}$( {day} $)\n")
        path = mmcore.fetch("iset.mm")
        assert path == tmp_path / "cache" / "current" / "iset.mm" and day in path.read_text()
        return path

    fetched("Monday")
    path = fetched("Tuesday")
    assert len(list(path.parent.glob("iset*"))) == 1
    path.write_text("my work")
    with pytest.warns(match="had changed"):
        fetched("Wednesday")
    assert "my work" in [each.read_text() for each in path.parent.glob("iset*")]

    (folder / "iset.mm").write_text("<html>Please log in</html>")
    for name, cause in ("iset", "did not give a database"), ("../x", "choose from set.mm"):
        with pytest.raises(mmcore.Error, match=cause):
            mmcore.fetch(name)
    assert "Wednesday" in path.read_text()
