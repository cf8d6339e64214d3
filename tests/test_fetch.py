import shutil
import socket
import threading
from functools import partial
from http.server import BaseHTTPRequestHandler, HTTPServer, SimpleHTTPRequestHandler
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


@pytest.fixture
def answering(monkeypatch):
    """A local server that gives the answers in a list, byte for byte: that list, and its URL."""
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    answers = []

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            self.wfile.write(answers.pop(0))

    server = HTTPServer(("127.0.0.1", 0), Handler)
    threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
    yield answers, f"http://127.0.0.1:{server.server_port}/iset.mm"
    server.shutdown()
    server.server_close()


FIRST, REST = b"$c |- a b $. ax-a $a |- a $.\n", b"ax-b $a |- b $.\n"
BEGIN, END = b"$( Begin $[ part.mm $] $)\n", b"$( End $[ part.mm $] $)\n"
CHUNKED = b"HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\n"


def with_length(content):
    return b"HTTP/1.1 200 OK\r\nContent-Length: %d\r\n\r\n%b" % (len(content), content)


def chunk(content):
    return b"%x\r\n%b\r\n" % (len(content), content)


@pytest.mark.parametrize(
    ("whole", "cut", "cause"),
    [
        (with_length(FIRST + REST), with_length(FIRST + REST).removesuffix(REST), "cannot fetch"),
        (CHUNKED + chunk(FIRST + REST) + chunk(b""), CHUNKED + chunk(FIRST), "cannot fetch"),
        (with_length(FIRST + REST), b"HTTP/1.0 200 OK\r\n\r\n" + FIRST, "not state its length"),
        (with_length(BEGIN + FIRST + REST + END), with_length(BEGIN + FIRST), "part part.mm"),
    ],
    ids=["length", "chunks", "no length", "cut on the mirror"],
)
def test_a_download_that_is_cut_between_statements_is_refused(
    answering, tmp_path, whole, cut, cause
):
    answers, url = answering
    # The server closes each connection, and must say so, or the client may ask again on this one.
    moved = b"HTTP/1.1 302 Found\r\nLocation: /moved.mm\r\nConnection: close\r\n"
    moved += b"Content-Length: 0\r\n\r\n"
    answers += [whole, moved, cut]
    path = mmcore.fetch("iset.mm", url=url, cache=tmp_path)
    with pytest.raises(mmcore.Error, match=cause):
        mmcore.fetch("iset.mm", url=url, cache=tmp_path)
    assert FIRST + REST in path.read_bytes()
