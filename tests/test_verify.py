import csv

import pytest

import mmcore


def verdict(path):
    try:
        found = mmcore.Database(path).verify()
    except mmcore.DatabaseError:
        return "reject"
    return "reject" if found.errors else "incomplete" if found.incomplete else "accept"


def test_every_verdict_of_the_conformance_suite(conformance):
    with (conformance / "expected.tsv").open() as file:
        expected = {row["file"]: row["expected"] for row in csv.DictReader(file, delimiter="\t")}
    assert len(expected) > 50
    assert {name: verdict(conformance / name) for name in expected} == expected


def test_every_packaged_database_is_accepted(databases):
    verdicts = {path.name: verdict(path) for path in databases.glob("*.mm")}
    assert "set.mm" in verdicts
    assert set(verdicts.values()) == {"accept"}


def test_exit_statuses(cli, write, logic_text, propositional):
    assert cli("verify", propositional, "--threads", 2).returncode == 0
    done = cli("verify", write(logic_text))
    assert (done.returncode, done.stdout.splitlines()[0]) == (3, "incomplete: rotate reflexive")
    assert cli("verify").returncode == 2
    assert cli("verify", propositional, "--threads", 0).returncode == 2


def test_a_missing_pair_is_named_with_its_place(cli, write, logic_text):
    path = write(logic_text + "bad $p |- -. A. x x = y $= vx vy twothings $.\n")
    done = cli("verify", path)
    assert done.returncode == 1
    assert "`twothings` needs `$d x y`" in done.stderr
    assert f"{path}:{logic_text.count(chr(10)) + 1}:" in done.stderr
    assert "bad $p |- -. A. x x = y" in done.stderr


@pytest.mark.parametrize("name", ["absent.mm", "."])
def test_an_unreadable_path_is_named(cli, tmp_path, name):
    done = cli("verify", tmp_path / name)
    assert done.returncode == 1
    assert f"cannot read {tmp_path / name}" in done.stderr


def test_includes_are_relative_to_the_root_file(write, tmp_path):
    (tmp_path / "parts").mkdir()
    write("$[ parts/b.mm $] $[ db.mm $]", "parts/a.mm")
    inner = write("$c |- $.", "parts/b.mm")
    root = write("$[ parts/a.mm $] $[ parts/../parts/b.mm $] ax $a |- $.")
    assert mmcore.Database(root).labels == ("ax",)
    inner.write_text("$c |- $.\n$c |- $.")
    with pytest.raises(mmcore.DatabaseError, match=r"b\.mm:2:"):
        mmcore.Database(root)


@pytest.mark.parametrize(
    "save", [lambda t: t.replace("\n", "\r\n"), lambda t: t.replace(" ", "\t"), str.rstrip]
)
def test_files_as_people_save_them(write, logic_text, save):
    found = mmcore.Database(write(save(logic_text))).verify()
    assert found == mmcore.Database(write(logic_text)).verify()


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_byte_order_mark_is_named(tmp_path, logic_text, encoding):
    (tmp_path / "db.mm").write_text(logic_text, encoding)
    with pytest.raises(mmcore.DatabaseError, match="byte-order mark"):
        mmcore.Database(tmp_path / "db.mm")


def test_an_include_is_looked_for_beside_the_root_and_then_here(write, tmp_path, monkeypatch):
    (tmp_path / "lib").mkdir()
    monkeypatch.chdir(tmp_path)
    write("$c |- $. here $a |- $.", "base.mm")
    root = write("$[ base.mm $]", "lib/root.mm")
    assert mmcore.Database(root).labels == ("here",)
    write("$c |- $. beside $a |- $.", "lib/base.mm")
    assert mmcore.Database(root).labels == ("beside",)
