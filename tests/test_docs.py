import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

DOCS = Path(__file__).parent.parent / "docs"


@pytest.mark.parametrize(("page", "examples"), [("python.md", 5), ("research.md", 2)])
def test_the_examples_of_a_page_run(tmp_path, monkeypatch, page, examples):
    blocks = re.findall(r"```python\n(.*?)```", (DOCS / page).read_text(), re.DOTALL)
    assert len(blocks) >= examples
    monkeypatch.chdir(tmp_path)
    names = {"__name__": "example"}
    for block in blocks:
        exec(block, names)
    assert (tmp_path / "results.jsonl").read_text()


def test_the_contributors_walk_through(set_mm, metamath, tmp_path):
    blocks = re.findall(r"```sh\n(.*?)```", (DOCS / "contributors.md").read_text(), re.DOTALL)
    shutil.copy(set_mm.path, tmp_path)
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    done = subprocess.run(
        ["bash", "-ec", "\n".join(blocks)],
        cwd=tmp_path,
        env=os.environ | {"PATH": path},
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stdout + done.stderr
    assert done.stdout.count("1 of 1 proved") == 5
    assert not any(word in done.stdout for word in ("?Error", "?Warning", "not proved"))
    assert "No errors were found" in done.stdout
    assert "( N + 1 ) e. NN )" in (tmp_path / "done.mmp").read_text()


def test_the_rule_in_the_manual_is_the_one_that_the_tests_compile():
    [quoted] = re.findall(r"```rust\n(.*?)```", (DOCS / "tactics.md").read_text(), re.DOTALL)
    assert quoted in (DOCS.parent / "rust" / "core" / "tests" / "rules.rs").read_text()
