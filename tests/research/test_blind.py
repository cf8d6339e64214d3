"""`mmcore blind`."""

import pytest

import mmcore


def test_only_the_proofs_of_the_split_go(propositional, tmp_path, cli):
    path, proved = tmp_path / "blinded.mm", mmcore.Database(propositional)
    assert cli("blind", propositional, "--split", "valid", "--output", path).returncode == 0
    blinded = mmcore.Database(path)
    assert blinded.labels == proved.labels and not blinded.verify().errors
    assert blinded.open_theorems() == proved.theorems("valid") != []
    assert path.read_text().count("$= ? $.") == len(proved.theorems("valid"))


def test_it_agrees_with_the_judge(set_mm, judge, tmp_path):
    assert mmcore.blind(set_mm, "test", tmp_path / "own.mm") == len(set_mm.theorems("test"))
    assert judge("blind", set_mm.path, "test", tmp_path / "judged.mm").returncode == 0
    own, judged = ((tmp_path / name).read_bytes() for name in ("own.mm", "judged.mm"))
    is_same = own == judged or own.split() == judged.split()
    assert is_same


def test_it_replaces_no_file_and_leaves_no_proof_in_an_included_one(propositional, write, tmp_path):
    root = write("$[ inner.mm $]")
    inner = write(propositional.read_text(), "inner.mm")
    with pytest.raises(mmcore.Error, match="will not replace"):
        mmcore.blind(mmcore.Database(inner), "valid", inner)
    with pytest.raises(mmcore.Error, match="in the included file"):
        mmcore.blind(mmcore.Database(root), "valid", tmp_path / "blinded.mm")
    assert inner.read_text() == propositional.read_text()
    assert not (tmp_path / "blinded.mm").exists()
