"""However it is written, a complete proof gives way only to a better one."""

import warnings

import pytest

import mmcore
from mmcore.database.proofs import Proof

LIBRARY = """$c |- wff a b c $.
wa $a wff a $. wb $a wff b $. wc $a wff c $.
first $a |- a $. choice $a |- c $. df-c $a |- c $.
${ ab.1 $e |- a $. ab $a |- b $. $} ${ bc.1 $e |- b $. bc $a |- c $. $}
${ i.1 $e |- c $. i $p |- c $= i.1 $. $}
short $p |- c $= ( first ab bc ) ABC $.
s $p |- c $= ( short ) A $.
averylonglabelindeed $p |- c $= ( short ) A $.
open $p |- c $= ? $.
onopen $p |- c $= ( open ) A $.
"""


def written(write, old, new):
    """The proof of `t` after writing `new` over `old`, and the warning."""
    path = write(f"{LIBRARY}t $p |- c $= {old} $.\n")
    with warnings.catch_warnings(record=True) as said:
        warnings.simplefilter("always")
        mmcore.Database(path).write(path, [Proof("t", new, ())])
    proof = " ".join(path.read_text().rpartition("$=")[2].split()[:-1])
    return proof, "".join(str(each.message) for each in said)


@pytest.mark.parametrize(
    ("old", "new", "why"),
    [
        ("( short ) A", "( first ab bc ) ABC", "takes 19 bytes, against 11"),
        ("short", "( first ab bc ) ABC", "takes 19 bytes, against 11"),
        ("( first ab bc ) ABC", "( choice ) A", "depends on more axioms: choice"),
        ("( averylonglabelindeed ) A", "( s i ) AB", "has 2 logical steps, against 1"),
        ("( first ab bc ) ABC", "( onopen ) A", "rests on `open`, which is not proved"),
    ],
)
def test_a_proof_that_is_no_better_stays_out(write, old, new, why):
    assert written(write, old, new) == (old, f"`t` keeps its complete proof: the new one {why}")


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("( first ab bc ) ABC", "( short ) A"),
        ("( s ) A", "( df-c i ) AB"),
        ("( open ) A", "( first ab bc ) ABC"),
        ("?", "( onopen ) A"),
        ("first", "( choice ) A"),
    ],
)
def test_a_better_proof_goes_in(write, old, new):
    assert written(write, old, new) == (new, "")


def test_every_statement_without_a_proof_is_an_axiom_unless_it_is_a_definition(write):
    database = mmcore.Database(write(f"{LIBRARY}t $p |- c $= df-c i $."))
    assert (database.axioms("short"), database.axioms("t")) == (["first", "ab", "bc"], [])


def test_a_second_output_keeps_the_proofs_of_the_first(cli, logic):
    output = logic.with_name("out.mm")
    for label in "reflexive", "rotate":
        done = cli("prove", logic, label, "--passes", 500, "--output", output)
        assert (done.returncode, done.stderr) == (0, "")
    assert cli("verify", output).returncode == 0


def test_an_output_whose_proof_no_longer_fits_is_kept_beside_the_new_one(logic):
    output, database = logic.with_name("out.mm"), mmcore.Database(logic)
    database.write(output, mmcore.Prover(database).prove(passes=500))
    first = output.read_text()
    logic.write_text(logic.read_text().replace("{ x | ph } = { x | ph } $=", "F. $="))
    with pytest.warns(UserWarning, match="out.earlier-1.mm, since its proof of `reflexive`"):
        mmcore.Database(logic).write(output, [])
    assert logic.with_name("out.earlier-1.mm").read_text() == first
    assert mmcore.Database(output).verify().incomplete == ("reflexive",)


def test_a_declared_dummy_is_used_before_a_new_one(write, logic_text):
    block = "${ $d z w $. $d z A $. $d w A $. t $p |- A = A $= ? $. $}\n"
    path = write(logic_text + block)
    database = mmcore.Database(path)
    database.write(path, mmcore.Prover(database).prove("t", passes=500))
    assert path.read_text().partition(block[:20])[2].count("$d") == 1
    assert "vz" in path.read_text().rpartition("$=")[2]


def test_an_unused_hypothesis_is_named(cli, logic):
    given = "--hypothesis", "ch", "--hypothesis", "ph"
    done = cli("prove", logic, "--statement", "A. x ph", *given, "--passes", 50)
    assert done.stdout.count("does not use") == 1
    assert "does not use the hypothesis statement.1" in done.stdout


def test_an_output_worksheet_keeps_its_proof(cli, logic, write):
    sheet, output = write("$theorem t\nqed:: |- x = x\n", "t.mmp"), logic.with_name("out.mmp")
    command = "prove", logic, "--worksheet", sheet, "--output", output, "--passes", 20
    assert cli(*command).returncode == 0 and cli(*command).stderr == ""
    first = output.read_text()
    done = cli(*command, "--avoid", "equid", "--avoid", "nonempty")
    assert "out.mmp keeps its complete proof" in done.stderr and output.read_text() == first

    write("$theorem t\nqed:: |- F.\n", "t.mmp")
    assert "is kept as" in cli(*command).stderr and "F." in output.read_text()
    assert logic.with_name("out.earlier-1.mmp").read_text() == first
