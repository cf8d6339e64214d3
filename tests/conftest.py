import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import settings

import mmcore

settings.register_profile("seeded", derandomize=True, database=None, deadline=None, max_examples=40)
settings.load_profile("seeded")

FIXTURES = Path(__file__).parent / "fixtures"
# `make quick` leaves out the tests that load a real database, start another program, or train.
SLOW_FIXTURES = {"databases", "cluster", "cli", "start", "serve", "needed", "browser"}
SLOW_PLACES = ("holophrasm/", "syntax/", "test_docs", "test_guide", "test_limits", "test_agents")


def _needed(path, what):
    """A user may lack these; CI may not."""
    if path is None or not Path(path).exists():
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{what} is not available")
    return Path(path)


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """A file's tests share a process, and so their fixtures. Two clusters never run at once.

    The tests of clusters start first. They take longest, and at the end would leave a core idle.
    """
    items.sort(key=lambda item: "cluster" not in item.fixturenames)
    for item in items:
        group = "ray" if "cluster" in item.fixturenames else item.path.stem
        item.add_marker(pytest.mark.xdist_group(group))
        place = item.path.relative_to(FIXTURES.parent).as_posix()
        if SLOW_FIXTURES.intersection(item.fixturenames) or place.startswith(SLOW_PLACES):
            item.add_marker(pytest.mark.slow)


@pytest.fixture(scope="session", autouse=True)
def own_cache(tmp_path_factory):
    """No test reads or fills the user's cache.

    Reading set.mm's proofs takes ten seconds, so the processes of one run share their readings.
    """
    cache = tmp_path_factory.mktemp("cache")
    if "PYTEST_XDIST_WORKER" in os.environ and sys.platform != "win32":
        shared = tmp_path_factory.getbasetemp().parent / "readings"
        shared.mkdir(exist_ok=True)
        (cache / "readings").symlink_to(shared)
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("MMCORE_CACHE", str(cache))
        yield


@pytest.fixture(scope="session")
def needed():
    """Finds a program on the path."""
    return lambda name: _needed(shutil.which(name), name)


@pytest.fixture(scope="session")
def databases():
    folder = os.environ.get("MMCORE_DATABASES", "/usr/share/metamath/databases")
    return _needed(folder, "the package metamath-databases")


@pytest.fixture(scope="session")
def set_mm(databases):
    return mmcore.Database(databases / "set.mm")


@pytest.fixture(scope="session")
def conformance():
    return _needed(os.environ.get("MMCORE_CONFORMANCE"), "the conformance suite")


@pytest.fixture(scope="session")
def metamath():
    """Runs the reference program's commands on a file, and returns what it says."""
    program = _needed(shutil.which("metamath"), "metamath")

    def run(path, *commands):
        script = ["set scroll continuous", f'read "{path.name}"', *commands, "exit"]
        done = subprocess.run([program, *script], cwd=path.parent, input=b"", capture_output=True)
        return done.stdout.decode()

    return run


@pytest.fixture(scope="session")
def judge(metamath):
    program = _needed(os.environ.get("MMCORE_JUDGE"), "the judge")
    return lambda *arguments: _run(program, *arguments)


@pytest.fixture(scope="session")
def browser():
    """Opens a page in Chromium, and returns its document once its scripts have run."""
    program = _needed(shutil.which("chromium"), "chromium")

    def render(path):
        options = ["--headless", "--no-sandbox", f"--user-data-dir={path.parent / 'profile'}"]
        # No name resolves, so the page has to be self-contained.
        options += ["--disable-background-networking", "--host-resolver-rules=MAP * ~NOTFOUND"]
        command = [program, *options, "--virtual-time-budget=2000", "--dump-dom", path.as_uri()]
        return subprocess.run(command, capture_output=True, text=True, check=True).stdout

    return render


@pytest.fixture(scope="session")
def cli():
    """Runs the command, which must never show a traceback."""

    def run(*arguments):
        done = _run("-m", "mmcore", *arguments)
        assert "Traceback" not in done.stderr and "panicked" not in done.stderr, done.stderr
        return done

    return run


def _run(*arguments):
    return subprocess.run([sys.executable, *map(str, arguments)], capture_output=True, text=True)


@pytest.fixture(scope="session")
def logic_text():
    return (FIXTURES / "logic.mm").read_text()


@pytest.fixture
def write(tmp_path):
    def write(text, name="db.mm"):
        (tmp_path / name).write_bytes(text.encode())
        return tmp_path / name

    return write


@pytest.fixture
def logic(write, logic_text):
    return write(logic_text)


@pytest.fixture(scope="session")
def propositional(tmp_path_factory):
    """The demo's library, with proofs."""
    database, path = mmcore.demo(), tmp_path_factory.mktemp("demo") / "proved.mm"
    database.write(path, mmcore.Prover(database).prove(passes=2000))
    return path
