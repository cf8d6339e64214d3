"""Each documented use of the commands, in a process of its own, with an empty cache and a warm one.

A prover that other tests have used hides faults of loading. The database has to be large enough
for the cache to keep files, and to go on well beyond the place of a new theorem.
"""

import shutil

import pytest

STEP = "|- ( ( ph /\\ ps ) -> ( ch -> ( ps /\\ ph ) ) )"
SHEETS = {
    "end.mmp": f"$theorem new\nqed:: {STEP}\n",
    "mmj2.mmp": f"$( <MM> <PROOF_ASST> THEOREM=new LOC_AFTER=ancomd\nqed:: {STEP}\n$)\n",
    "mmt1.mmp": f"$theorem new\n$locateafter ancomd\nqed:: {STEP}\n",
    "header.mmp": f"$theorem new\n$locateafterheader 1.2.8\nqed:: {STEP}\n",
    "known.mmp": "$theorem ancoms\n",
    "restated.mmp": "$theorem gap\n$d ph ps\n",
}
USES = [
    ["prove", "--write"],
    ["prove", "ancoms", "--output", "out.mm", "--results", "r.jsonl", "--html", "p.html"],
    ["prove", "--statement", "( ph -> ch )", "--hypothesis", "ch"],
    *(["prove", "--worksheet", name, "--write"] for name in SHEETS),
    ["prove", "--worksheet", "mmj2.mmp", "--insert", "--author", "Ann"],
    ["shorten", "ancoms", "--diff"],
    ["shorten", "ancom~ancoms", "--write", "--results", "r.jsonl"],
    ["evaluate", "--split", "valid", "--every", 40, "--results", "r.jsonl"],
]


@pytest.fixture(scope="module")
def library(databases):
    """The propositional calculus of nf.mm, with one open theorem in the middle."""
    text = (databases / "nf.mm").read_text()
    text = text[: text.rindex("$(", 0, text.index(" 3anass $p"))]
    at = text.rindex("$(", 0, text.index(" ancom $p"))
    return f"{text[:at]}gap $p |- ( ph -> ( ps -> ( ph /\\ ph ) ) ) $= ? $.\n{text[at:]}"


@pytest.mark.parametrize("use", USES, ids=lambda use: " ".join(map(str, use[:3])))
def test_a_use_gives_the_same_with_and_without_a_cache(cli, library, tmp_path, monkeypatch, use):
    monkeypatch.setenv("MMCORE_CACHE", str(tmp_path / "cache"))
    texts = []
    for _ in "empty", "warm":
        shutil.rmtree(tmp_path / "work", ignore_errors=True)
        (tmp_path / "work").mkdir()
        monkeypatch.chdir(tmp_path / "work")
        files = {"db.mm": library} | SHEETS
        for name, text in files.items():
            (tmp_path / "work" / name).write_text(text)
        done = cli(use[0], "db.mm", *use[1:], "--passes", 300)
        assert done.returncode == 0, done.stdout + done.stderr
        assert any((tmp_path / "cache" / "readings").iterdir())
        texts.append([(tmp_path / "work" / name).read_text() for name in files])
    assert texts[0] == texts[1]
