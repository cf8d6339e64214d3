"""A worksheet's theorem goes into a database as set.mm wants it."""

import re
import subprocess

import pytest

import mmcore
from mmcore.database.proofs import by_author

SHEET = """$theorem new
* A class equals
  itself.
qed:: |- { x | ( ph /\\ ps ) } = { x | ( ph /\\ ps ) }
"""
RULE = "#*" * 39 + "#"
MATHBOXES = f"""
$( Begin $[ mbox.mm $] $)
$(
{RULE}
  Mathbox for Ann
{RULE}
$)
anns $p |- ( ph -> ph ) $= wph id $.

$( (End of Ann's mathbox.) $)

$(
{RULE}
  Mathbox for Bob
{RULE}
$)
bobs $p |- ( ph -> ph ) $= wph id $.

$( (End of Bob's mathbox.) $)

$( End $[ mbox.mm $] $)
"""
TAG = r"\(Contributed by {}, [1-3]?\d-[A-Z][a-z][a-z]-20\d\d\.\)"


def inserted(write, text, author, sheet=SHEET):
    path = write(text)
    database = mmcore.Database(path)
    filled = mmcore.Prover(database).prove_worksheet(write(sheet, "new.mmp"), passes=500)
    database.write(path, [by_author(filled.theorem, author)])
    assert not mmcore.Database(path).verify().errors
    return " ".join(path.read_text().split())


def test_it_gets_a_description_and_merged_pairs(write, logic_text):
    new = inserted(write, logic_text, "Zoë (Z), Jr. $)").rpartition("${")[2]
    assert re.search(rf"\$\( A class equals itself\. {TAG.format('Zoe Z Jr.')} \$\) new \$p", new)
    assert new.count("$d") == 3


def test_a_tag_that_is_there_stays_alone(write, logic_text):
    sheet = SHEET.replace("itself.", "itself. (Contributed by Ann, 1-Jan-2020.)")
    assert inserted(write, logic_text, "Bob", sheet).count("Contributed") == 1


def test_a_name_that_no_database_can_hold_is_refused(write, logic_text):
    with pytest.raises(mmcore.Error, match=r"only ASCII.*--author"):
        inserted(write, logic_text, "李")


@pytest.mark.parametrize(
    ("author", "order"),
    [
        ("Ann", ["anns $p", "new $p", "End of Ann", "for Bob"]),
        ("Bob", ["bobs $p", "new $p", "End of Bob"]),
        ("Cy", ["End of Bob", "Mathbox for Cy", "new $p", "End of Cy", "End $[ mbox.mm"]),
    ],
)
def test_it_goes_into_its_authors_mathbox(write, logic_text, author, order):
    text = inserted(write, logic_text + MATHBOXES, author)
    places = [text.index(part) for part in order]
    assert places == sorted(places)


def test_the_command_credits_gits_user(cli, write, logic):
    for arguments in ["init", "-q"], ["config", "user.name", "Ann Other"]:
        subprocess.run(["git", *arguments], cwd=logic.parent, check=True)
    command = "prove", logic, "--worksheet", write(SHEET, "new.mmp"), "--insert", "--passes", 500
    assert cli(*command).returncode == 0
    text = logic.read_text()
    assert re.search(TAG.format("Ann Other"), " ".join(text.split()))
    assert cli(*command).returncode == 0 and logic.read_text() == text
