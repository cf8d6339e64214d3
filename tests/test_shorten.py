"""Shortening: single proofs, whole libraries, axioms, `$d` pairs and patches."""

import json
import re
import subprocess
import sys

import pytest

import mmcore

AXIOMS = """$c |- wff a b c d $. wa $a wff a $. wb $a wff b $. wc $a wff c $. wd $a wff d $.
ax-a $a |- a $. ax-new $a |- d $.
${ ab.1 $e |- a $. df-ab $a |- b $. $} ${ bc.1 $e |- b $. df-bc $a |- c $. $}
${ cd.1 $e |- c $. df-cd $a |- d $. $} ${ ac.1 $e |- a $. df-ac $a |- c $. $}
"""
LONG = AXIOMS + "$( TAG $) long $p |- d $= ( ax-a df-ab df-bc df-cd ) ABCD $.\n"


def header(rule, title):
    return f"$(\n{rule * 10}\n  {title}\n{rule * 10}\n$)\n"


def detour(label):
    return f"{label} $p |- c $= ( ax-a df-ab df-bc ) ABC $.\n"


LIBRARY = "".join(
    [
        AXIOMS + header("#*#*", "First things") + detour("one"),
        header("=-=-", "Small things") + detour("two") + "open $p |- c $= ? $.\n",
        header("#*#*", "Last") + detour("three") + detour("four"),
    ]
)


@pytest.fixture
def shorten(cli):
    return lambda path, *arguments: cli("shorten", path, *arguments, "--passes", 50)


def shortened(done):
    assert done.returncode == 0, done.stderr
    return sorted(re.findall(r"^(\S+): \d+ -> \d+ bytes", done.stdout, re.MULTILINE))


def test_a_part_is_replaced_and_no_new_axiom_is_taken(shorten, write):
    path = write(LONG)
    assert shorten(path, "long", "--write").stdout == (
        "long: 31 -> 24 bytes\n  $= ( ax-a df-ac df-cd ) ABC $.\n"
        "1 of 1 shortened, 7 bytes saved, 0 with fewer axioms\n"
    )
    assert path.read_text().endswith("$=\n  ( ax-a df-ac df-cd ) ABC $.\n")
    assert "long: unchanged, no shorter" in shorten(path, "long").stdout


def test_a_protected_proof_is_left_alone(cli, write):
    text = LONG.replace("TAG", "(Proof modification\n is discouraged.)")
    path = write(text)
    assert "discourages" in cli("shorten", path, "long", "--write").stdout
    assert cli("prove", path, "long", "--write").returncode == 1
    assert path.read_text() == text


@pytest.mark.parametrize(
    ("choice", "labels"),
    [
        (["--all"], "four one three two"),
        (["two~three"], "three two"),
        (["~one", "four~"], "four one"),
        (["--section", "first THINGS"], "one two"),
        (["--section", "small", "four"], "four two"),
        (["--using", "two"], "four three"),
    ],
)
def test_theorems_are_chosen_by_their_place(shorten, write, choice, labels):
    assert shortened(shorten(write(LIBRARY), *choice)) == labels.split()


@pytest.mark.parametrize(
    ("choice", "status", "cause"),
    [
        ([], 2, "give labels"),
        (["--fewer-axioms", "one"], 2, "`one` was taken for the axiom"),
        (["one", "--fewer-axioms", "df-ab"], 1, "`df-ab` is not an axiom"),
        (["three~one"], 1, "`three` comes after `one`"),
        (["one~absent"], 1, "no statement labelled `absent`"),
        (["--using", "wa"], 1, "`wa` is not an assertion that starts with `|-`"),
        (["--section", "things"], 1, "2 section titles hold `things`"),
        (["--section", "absent"], 1, "no section has `absent`"),
    ],
)
def test_a_bad_choice_is_named(shorten, write, choice, status, cause):
    done = shorten(write(LIBRARY), *choice)
    assert done.returncode == status and cause in done.stderr


def test_using_a_lemma_changes_nothing_else(write):
    prover = mmcore.Prover(mmcore.Database(write(LIBRARY)))
    assert prover.shorten("four", using="two")[0].proof == "( two ) A"
    assert prover.shorten("four", using="df-cd")[0].proof is None


def test_a_long_run_goes_on_from_its_results(cli, shorten, write, tmp_path):
    path, log = write(LIBRARY), tmp_path / "r.jsonl"
    shorten(path, "--all", "--results", log, "--threads", 1)
    first, *_ = log.read_text().splitlines()
    # The row is as another release would have made it, with another model.
    row = json.loads(first) | {"passes": 777, "settings_digest": "other"}
    marked = json.dumps(row | {"settings": row["settings"] | {"model": "other"}})
    log.write_text(marked + "\n")
    assert "was made with sample" in shorten(path, "one~two", "--results", log).stderr
    assert "a long run" in cli("prove", path, "--results", log).stderr

    done = shorten(path, "--all", "--results", log, "--write")
    assert len(shortened(done)) == len(log.read_text().splitlines()) == 4
    assert log.read_text().startswith(marked)
    assert "df-ab df-bc" not in path.read_text() and not mmcore.Database(path).verify().errors


def test_a_cluster_shortens_as_one_machine_does(cluster, shorten, write):
    arguments = [write(LIBRARY), "--all", "--avoid", "one"]
    command = [sys.executable, "-m", "mmcore", "shorten", *arguments, "--passes=50", "--ray"]
    there = subprocess.run(command, env=cluster.environment, capture_output=True, text=True)
    here = shorten(*arguments)
    assert sorted(there.stdout.splitlines()) == sorted(here.stdout.splitlines()), there.stderr
    assert "two: 24 -> 17 bytes" in here.stdout and "three: 24 -> 9 bytes" in here.stdout


def test_a_patch_gives_what_writing_does(write, tmp_path):
    for text in LIBRARY, LIBRARY.replace("\n", "\r\n").rstrip():
        path, output = write(text), tmp_path / "out.mm"
        command = ["-m", "mmcore", "shorten", path, "--all", "--diff", "--output", output]
        done = subprocess.run([sys.executable, *command, "--passes=50"], capture_output=True)
        assert b"4 of 4 shortened" in done.stderr and path.read_bytes() == text.encode()
        subprocess.run(["patch", "--binary", path], input=done.stdout, check=True)
        assert path.read_bytes() == output.read_bytes() != text.encode()


@pytest.mark.parametrize("program", [["patch", "-p0"], ["git", "apply", "-p0"]])
@pytest.mark.parametrize("name", ["my file.mm", "my work/été.mm", 'a "b"\t\\c.mm'])
def test_a_patch_names_its_file_so_that_it_is_found(needed, write, tmp_path, program, name):
    needed(program[0])
    (tmp_path / name).parent.mkdir(exist_ok=True)
    path = write(LONG, name)
    command = [sys.executable, "-m", "mmcore", "shorten", name, "long", "--diff", "--passes=50"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True)
    subprocess.run(program, cwd=tmp_path, input=done.stdout, check=True)
    assert "( ax-a df-ac df-cd )" in path.read_text()


DETOURS = """${ again.1 $e |- b $. again $a |- b $. $} ${ df-back.1 $e |- c $. df-back $a |- b $. $}
"""


@pytest.mark.parametrize(
    ("claim", "stored", "shorter"),
    [
        ("b", "( ax-a df-ab again ) ABC", "( ax-a df-ab ) AB"),
        ("b", "( ax-a df-ab df-bc df-back ) ABCD", "( ax-a df-ab ) AB"),
        ("b", "ax-a df-ab again again", "( ax-a df-ab ) AB"),
        ("c", "( ax-a df-ab again df-bc ) ABCD", "( ax-a df-ac ) AB"),
    ],
)
def test_a_step_that_derives_a_formula_again_goes(write, claim, stored, shorter):
    database = mmcore.Database(write(f"{AXIOMS}{DETOURS}t $p |- {claim} $= {stored} $."))
    prover = mmcore.Prover(database)
    assert prover.shorten("t", passes=50)[0].proof == shorter
    assert prover.shorten("t", using="df-ab")[0].proof is None


def test_fewer_bytes_do_not_make_up_for_more_steps(write):
    lemmas = """${ 1 $e |- a $. df-from-a-straight-to-d $a |- d $. $}
        ${ 2 $e |- a $. df-from-a-right-to-d $a |- d $. $}"""
    theorem = "${ 3 $e |- a $. t $p |- d $= ( df-from-a-straight-to-d ) AB $. $}"
    database = mmcore.Database(write(f"{AXIOMS}{lemmas} {theorem}"))
    # `( df-ac df-cd ) ABC` has the fewest bytes.
    assert (
        mmcore.Prover(database).shorten("t", passes=200)[0].proof == "( df-from-a-right-to-d ) AB"
    )
    prover = mmcore.Prover(database, avoid=["df-from-a-right-to-d"])
    assert prover.shorten("t", passes=200)[0].proof is None


def test_an_axiom_goes_even_if_the_proof_grows(shorten, write):
    theorems = """${ x.1 $e |- a $. ax-x $a |- d $. $} t $p |- d $= ( ax-a ax-x ) AB $.
        user $p |- d $= t $. second $p |- d $= user $. other $p |- d $= ax-a ax-x $."""
    path = write(AXIOMS + theorems)
    for named in [], ["ax-x"]:
        report = shorten(path, "t", "--fewer-axioms", *named).stdout
        assert "t: 16 -> 24 bytes\n  loses ax-x, and so do 2 later theorems\n" in report
        assert report.endswith("0 of 1 shortened, 8 bytes added, 1 with fewer axioms\n")
    assert "no proof with fewer axioms" in shorten(path, "t", "--fewer-axioms", "ax-a").stdout


SETS = """$c |- wff set P Q R $. $v x y z $. vx $f set x $. vy $f set y $. vz $f set z $.
wp $a wff P x y $. wq $a wff Q x $. wr $a wff R x y $.
${ $d x y $. ax-p $a |- P x y $. $}
${ $d x y $. q.1 $e |- P x y $. ax-q $a |- Q x $. $}
df-q $a |- Q x $. any $a |- R x y $.
"""
THROUGH_DUMMY = "$p |- Q x $= ( vy ax-p ax-q ) ABABCD $."


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("  $d x y $.\n", ""),
        ("  $d x y z $.  $d y z $.\r\n", ""),
        ("  $d x y $. $( Why. $)\n", "  $( Why. $)\n"),
        ("  $d x $( Why. $) y $.\n", None),
        (f"  $d x y z $.\n  u {THROUGH_DUMMY}\n", f"  $d x y $.\n  u {THROUGH_DUMMY}\n"),
        ("  $d x y $.\n  u $p |- R x y $= vx vy any $.\n", None),
        ("  $d x y $.\n  u $a |- R x y $.\n", None),
        ("  $d x y $.\n  u $p |- R x x $= ? $.\n", None),
    ],
)
def test_pairs_on_dummies_go_unless_something_else_needs_them(write, before, after):
    path = write(f"{SETS}${{\n{before}  t {THROUGH_DUMMY}\n$}}\n")
    database = mmcore.Database(path)
    database.write(path, mmcore.Prover(database).shorten("t", using="df-q"))
    kept = before if after is None else after
    assert path.read_bytes().decode().startswith(f"{SETS}${{\n{kept}  t $p |- Q x $=")
    assert "( df-q )" in path.read_text() and not mmcore.Database(path).verify().errors


def test_unused_mandatory_pairs_are_listed_and_go_only_when_asked(shorten, write):
    theorem = "  t $p |- R x y $= ( any ) ABC $.\n"
    path = write(text := f"{SETS}${{\n  $d x y $.\n{theorem}$}}\n")
    assert mmcore.Database(path).unused_disjoint("t") == [("x", "y")]
    with pytest.raises(mmcore.Error, match="no proof of `t`"):
        mmcore.Database(path).unused_disjoint("t", "junk")
    assert "does not use $d x y $." in shorten(path, "t", "--write").stdout
    assert path.read_text() == text
    shorten(path, "t", "--write", "--remove-unused-disjoint")
    assert path.read_text() == text.replace("  $d x y $.\n", "")

    write(text := text.replace(theorem, theorem + theorem.replace("t $p", "u $p")))
    done = shorten(path, "t", "--write", "--remove-unused-disjoint")
    assert "`t` keeps $d x y $." in done.stderr and path.read_text() == text


def test_a_sample_of_a_real_library_gets_shorter_and_gains_no_axiom(databases, metamath, tmp_path):
    database, path = mmcore.Database(databases / "nf.mm"), tmp_path / "nf.mm"
    labels = database.theorems()[::20]
    prover = mmcore.Prover(database)
    results = [result for result in prover.shorten(labels, passes=30) if result.proof]
    assert len(results) > len(labels) / 8
    assert prover.shorten(results[-1].label, passes=30)[0].proof == results[-1].proof
    database.write(path, results)
    written = mmcore.Database(path)
    for label in (result.label for result in results):
        assert written._core.proof_size(label, None) < database._core.proof_size(label, None)
        assert set(written.axioms(label)) <= set(database.axioms(label))
    said = metamath(path, "verify proof *")
    assert "were verified" in said and "?Error" not in said
