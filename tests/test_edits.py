"""What a user or another run saves during a search is kept, and so are the proofs."""

import re
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest
from commands import ENDLESS, FALSE

import mmcore
from mmcore.proving.worksheet_file import WorksheetFile
from mmcore.support.locks import update

OPEN = "-> ( ch /\\ ( ph /\\ ps ) ) ) $= ? $."
TWO_WAYS = "$c |- wff a $. wa $a wff a $. one $a |- a $. two $a |- a $. t $p |- a $= ? $."


def still_open(path):
    found = mmcore.Database(path).verify()
    assert not found.errors
    return found.incomplete


def named_in(error):
    return re.search(r" (?:are|is) in (\S+\.mmp?)\b", str(error))[1]


def identity(path):
    return path.stat().st_ino, path.stat().st_mtime_ns


@pytest.fixture
def searched(logic):
    """A database, and proofs of its two open theorems that are not yet written."""
    database = mmcore.Database(logic)
    return database, mmcore.Prover(database).prove(passes=500)


@pytest.mark.parametrize(
    "edit",
    [
        lambda text: "$( A new first line. $)\n" + text,
        lambda text: text + "mine $a |- ( F. -> ph ) $.\n",
        lambda text: text.replace("rotate $p", "mine $a |- ( F. -> ph ) $.\nrotate $p"),
        lambda text: text.replace("Every class", "Each and every class"),
        lambda text: text.replace("\n", "\r\n"),
    ],
)
def test_proofs_go_into_the_file_as_it_is_now(searched, logic, logic_text, write, edit):
    database, results = searched
    expected = write(edit(logic_text), "expected.mm")
    mmcore.Database(expected).write(expected, results)
    write(edit(logic_text))
    database.write(logic, results)
    assert logic.read_bytes() == expected.read_bytes()
    assert still_open(logic) == ()


@pytest.mark.parametrize(
    ("edit", "reason"),
    [
        (lambda text: text.replace("rotate $p", "turn $p"), "no longer a theorem"),
        (lambda text: text.replace(OPEN, "-> ph ) $= ? $."), "statement has changed"),
        (lambda text: text.replace(OPEN, OPEN.replace("?", "? ? ? ? ? syl")), "has been edited"),
        (lambda text: re.sub(r"\bright\b", "second", text), "no longer checks"),
    ],
)
def test_a_proof_that_no_longer_fits_is_set_aside(searched, logic, logic_text, edit, reason):
    database, results = searched
    edited = edit(logic_text)
    logic.write_text(edited)
    with pytest.raises(mmcore.Error, match=f"(?s)1 of 2 new proofs.*rotate: .*{reason}") as error:
        database.write(logic, results)
    assert logic.read_text().startswith(edited[: edited.index("${\n  $( Every")])
    assert len(still_open(logic)) == 1 and "reflexive" not in still_open(logic)
    assert still_open(named_in(error.value)) == ()


def test_a_half_typed_edit_is_left_alone(searched, logic, logic_text):
    database, results = searched
    logic.write_text(logic_text + "mine $p |- (")
    places = set()
    for _ in range(2):
        with pytest.raises(mmcore.Error, match="now has an error") as error:
            database.write(logic, results)
        places.add(named_in(error.value))
    assert logic.read_text() == logic_text + "mine $p |- ("
    assert [still_open(place) for place in places] == [(), ()]


def test_a_deleted_file_does_not_come_back(searched, logic):
    database, results = searched
    logic.unlink()
    with pytest.raises(mmcore.Error, match="No such file") as error:
        database.write(logic, results)
    assert not logic.exists() and still_open(named_in(error.value)) == ()


def test_an_edited_include_counts_too(write):
    head = "$c |- wff a $. wa $a wff a $. "
    write(head + "ax-a $a |- a $.", "base.mm")
    root = write("$[ base.mm $] t $p |- a $= ? $.")
    database = mmcore.Database(root)
    results = mmcore.Prover(database).prove(passes=5)
    write(head + "ax-renamed $a |- a $.", "base.mm")
    with pytest.raises(mmcore.Error, match=r"(?s)no longer checks.*db\.proofs-1\.txt"):
        database.write(root, results)
    assert root.read_text() == "$[ base.mm $] t $p |- a $= ? $."
    assert "$= ( ax-a ) A $." in root.with_name("db.proofs-1.txt").read_text()


def test_a_proof_that_the_user_finished_first_stays(write):
    database = mmcore.Database(write(TWO_WAYS))
    results = mmcore.Prover(database, avoid=["two"]).prove(passes=5)
    path = write(TWO_WAYS.replace("?", "two"))
    with pytest.warns(UserWarning, match=r"(?s)`t` was proved .* meanwhile.*\( one \) A"):
        database.write(path, results)
    assert path.read_text() == TWO_WAYS.replace("?", "two")


def test_one_database_may_improve_the_proofs_that_it_wrote(write):
    database = mmcore.Database(write(TWO_WAYS.replace("two $a |- a $.", "twin $p |- a $= one $.")))
    [result] = mmcore.Prover(database).prove(passes=5)
    for proof in "( twin ) A", "( one ) A":
        database.write(database.path, [replace(result, proof=proof)])
        assert proof in database.path.read_text()


def test_writers_at_the_same_moment_all_keep_their_proofs(write):
    labels = [f"t{number}" for number in range(8)]
    theorems = "".join(f"{label} $p |- a $= ? $.\n" for label in labels)
    path = write(f"$c |- wff a $. wa $a wff a $. ax-a $a |- a $.\n{theorems}")
    databases = [mmcore.Database(path, threads=1) for _ in labels]
    results = mmcore.Prover(databases[0], open_lemmas=False).prove(passes=5)
    with ThreadPoolExecutor(len(labels)) as pool:
        list(pool.map(lambda database, result: database.write(path, [result]), databases, results))
    assert still_open(path) == ()


def test_a_save_at_the_last_moment_is_not_overwritten(write):
    path = write("old")

    def change(text):
        if text == b"old":
            path.write_text("edited")
        return text + b" and proved"

    update(path, change)
    assert path.read_text() == "edited and proved"


@pytest.mark.parametrize("name", ["db.mm", "out.mm"])
def test_two_runs_on_one_file_both_keep_their_proofs(start, cli, write, logic_text, name):
    path = write(logic_text + FALSE)
    output = path.with_name(name)
    first = start("prove", path, "rotate", "no", "--output", output, *ENDLESS)
    first.wait_for_line("rotate: proved")
    assert cli("prove", path, "reflexive", "--output", output).returncode == 0
    output.write_text(output.read_text() + "$( My note. $)\n")
    first.stop()
    assert still_open(output) == ("no",) and output.read_text().endswith("$( My note. $)\n")


def test_a_file_is_not_rewritten_when_nothing_changes(searched, logic, logic_text):
    database, results = searched
    logic.write_text(logic_text + "$( My note. $)")
    before = identity(logic)
    database.write(logic, [replace(result, proof=None) for result in results])
    assert identity(logic) == before
    for path in logic, logic.with_name("out.mm"):
        database.write(path, results)
        before = identity(path)
        database.write(path, results)
        assert identity(path) == before


def test_writing_keeps_links_and_permissions(logic, searched):
    link = logic.with_name("link.mm")
    link.symlink_to(logic)
    logic.chmod(0o640)
    searched[0].write(link, searched[1])
    assert link.is_symlink() and logic.stat().st_mode & 0o777 == 0o640
    assert still_open(logic) == ()
    assert sorted([path.name for path in logic.parent.iterdir()]) == ["db.mm", "link.mm"]


SHEET = """$( <MM> <PROOF_ASST> THEOREM=new  LOC_AFTER=?

* A comment.

h1::new.1 |- ( ph -> ( ps /\\ ch ) )
qed:: |- ( ph -> ch )

$)
"""


@pytest.fixture
def sheet(logic, write):
    """A worksheet's path, what saves it, and its filled text."""
    path = write(SHEET, "in.mmp")
    file = WorksheetFile(path, path, mmcore.Database(logic)._core)
    return path, file, mmcore.Prover(mmcore.Database(logic)).prove_worksheet(path, passes=20).text


@pytest.mark.parametrize(
    "edit",
    [
        lambda text: text.replace("A comment.", "A comment\n  on Gödel."),
        lambda text: text.replace("qed:", "* The last step.\nqed:"),
        lambda text: text + "* After the end.\n",
        lambda text: "\ufeff" + text,
    ],
)
def test_a_worksheet_keeps_comments_written_during_the_search(sheet, edit):
    path, file, filled = sheet
    path.write_bytes(edit(SHEET).encode())
    file.save(filled)
    assert "qed:1:right" in filled and path.read_bytes().decode() == edit(filled)


def test_a_worksheet_whose_steps_were_edited_is_left_alone(sheet):
    path, file, filled = sheet
    edited = SHEET.replace("( ph -> ch )", "( ph -> ps )")
    path.write_text(edited)
    with pytest.raises(mmcore.Error, match="has changed since it was read") as error:
        file.save(filled)
    assert path.read_text() == edited
    assert named_in(error.value) == str(path.with_name("in.filled-1.mmp"))
    assert path.with_name("in.filled-1.mmp").read_text() == filled


def test_an_output_worksheet_saved_during_the_search_is_left_alone(sheet, logic, write):
    path, _, filled = sheet
    file = WorksheetFile(path, path.with_name("out.mmp"), mmcore.Database(logic)._core)
    output = write("my notes", "out.mmp")
    with pytest.raises(mmcore.Error, match=r"out\.filled-1\.mmp"):
        file.save(filled)
    assert output.read_text() == "my notes"


def test_a_finished_worksheet_is_not_rewritten(cli, sheet, logic):
    path, file, filled = sheet
    file.save(filled)
    before = identity(path)
    assert cli("prove", logic, "--worksheet", path, "--write").returncode == 0
    assert identity(path) == before
