"""Past each stated limit comes a clear refusal, under a cap on memory and CPU time."""

import os
import resource
import subprocess
import sys

import pytest

BASE = "$c |- wff ( ) > $. $v p q $. wp $f wff p $. wq $f wff q $. wi $a wff ( p > q ) $.\n"


def run_capped(*arguments):
    def cap():
        resource.setrlimit(resource.RLIMIT_DATA, (3 << 30, 3 << 30))
        resource.setrlimit(resource.RLIMIT_CPU, (60, 60))

    command = [sys.executable, *map(str, arguments)]
    variables = os.environ | {"OPENBLAS_NUM_THREADS": "1"}
    return subprocess.run(command, capture_output=True, text=True, preexec_fn=cap, env=variables)


def capped(*arguments):
    return run_capped("-m", "mmcore", *arguments, "--threads", "1")


def refusal(*arguments):
    done = capped(*arguments)
    assert done.returncode == 1 and done.stderr.startswith("error: "), done.stderr[-1000:]
    return done.stderr


def letters(number):
    """A compressed proof's reference, counting from zero."""
    high, text = number // 20, chr(ord("A") + number % 20)
    while high:
        high, digit = divmod(high - 1, 5)
        text = chr(ord("U") + digit) + text
    return text


def doubling(times, labels):
    """Steps that build a formula in `p` and double it. `wi` must be the first listed label."""
    return "AZ" + "".join(f"{letters(labels + n)}BZ" for n in range(times))


def variables(count):
    names = " ".join(f"v{number}" for number in range(count))
    typed = "".join(f"f{number} $f wff v{number} $.\n" for number in range(count))
    return f"$v {names} $.\n{typed}$d {names} $.\n", names


def test_formulas_that_double_at_each_step(write):
    path = write(BASE + f"t $p wff p $= ( wi ) {doubling(60, 2)} $.")
    assert "formulas are past the limit of 67108864 symbols" in refusal("verify", path)


def test_a_large_formula_that_is_compared_again_and_again(write):
    rules = "yes $a |- p $. ${ use.1 $e |- p $. use.2 $e |- q $. use $a |- q $. $}\n"
    large, proved = letters(4 + 20), letters(4 + 21)
    steps = doubling(20, 4) + "CZ" + f"{large}A{proved}AC D" * 100_000
    path = write(BASE + rules + f"t $p |- p $= ( wi yes use ) {steps} $.")
    assert "past the limit" in refusal("verify", path)


def test_disjointness_of_two_large_formulas(write):
    rules = "${ $d p q $. apart $a |- ( p > q ) $. $}\n"
    steps = doubling(20, 3) + letters(3 + 20) + "C"
    path = write(BASE + rules + f"t $p |- p $= ( wi apart ) {steps} $.")
    assert "both would hold `p`" in refusal("verify", path)


@pytest.mark.parametrize(
    ("text", "limit", "cause"),
    [
        (lambda count: "${\n" * count + "$}\n" * count, 1000, "nested blocks"),
        (lambda count: variables(count)[0], 1000, "variables of this $d statement"),
    ],
)
def test_a_count_may_reach_its_limit_and_not_pass_it(write, text, limit, cause):
    assert capped("verify", write(BASE + text(limit))).returncode == 0
    found = refusal("verify", write(BASE + text(limit + 1)))
    assert f"{cause} are past the limit of {limit}" in found and "db.mm:100" in found


def test_nested_includes(write):
    paths = [write(f"$[ {number + 1}.mm $]", f"{number}.mm") for number in range(101)]
    write(BASE, "101.mm")
    assert capped("verify", paths[1]).returncode == 0
    found = refusal("verify", paths[0])
    assert "nested includes are past the limit of 100" in found and "100.mm:1" in found


def test_frames_that_grow_faster_than_the_file(write):
    declarations, names = variables(1000)
    axioms = "".join(f"a{number} $a |- p $.\n" for number in range(10_000))
    path = write(f"{BASE}{declarations}h $e |- {names} $.\n{axioms}")
    assert "frames so far are past the limit" in refusal("verify", path)


def test_a_file_that_is_too_large(write):
    path = write(BASE, "large.mm")
    os.truncate(path, 1 << 40)
    assert "large.mm takes the database past the limit" in refusal("verify", path)
    os.truncate(path, 1 << 30)
    found = refusal("verify", write("$[ large.mm $]"))
    assert "large.mm takes the database past the limit" in found and "db.mm:1" in found


@pytest.mark.parametrize(
    ("formula", "cause"),
    [
        ("( p >\n" * 20_000 + "p" + " )\n" * 20_000, "nested more than 2000 deep"),
        ("( p >\n" * 100_000 + "p" + " )\n" * 100_000, "symbols of this formula are past"),
        ("p\n" * 20_000, "steps of parsing this formula are past"),
    ],
    ids=["deep", "long", "ambiguous"],
)
def test_a_formula_that_is_too_much_to_prove_still_verifies(write, formula, cause):
    path = write(f"{BASE}wj $a wff p q $. large $a |- {formula} $. t $p |- p $= ? $.")
    assert capped("verify", path).returncode == 3
    done = capped("prove", path, "t", "--passes", 1)
    assert done.returncode == 3 and "leaves out `large`" in done.stderr and cause in done.stderr


def test_many_errors_on_one_long_line(write):
    theorems = "".join(f"t{number} $p wff p $= wq $. " for number in range(100_000))
    found = refusal("verify", write(BASE + theorems))
    assert "99,980 more errors" in found
    assert f"db.mm:2:{theorems.index('$. t20 ') + 1}\n" in found and "t19 $p wff p" in found


ENDLESS = """
import sys, numpy, mmcore, mmcore.proving.prover

class Indifferent:
    def theorems(self, goals, candidates):
        return numpy.zeros(len(candidates.values))
    def substitutions(self, goals, theorems, known):
        raise AssertionError
    def payoffs(self, goals):
        return numpy.full(len(goals), 0.5)

mmcore.models.budget.MEMORY = 30 << 20
model = Indifferent() if sys.argv[2] == "guide" else sys.argv[2]
[result] = mmcore.Prover(mmcore.Database(sys.argv[1], threads=1), model).prove(time=600)
print(result.proof, result.reason)
"""


@pytest.mark.parametrize("model", ["default", "guide"])
def test_a_search_that_outgrows_its_memory_ends_with_that_reason(write, model):
    rules = "".join(
        f"$c N{n} $. w{n} $a wff N{n} p $. ${{ h{n} $e |- N{n} p $. r{n} $a |- p $. $}}\n"
        for n in range(20)
    )
    large = "p"
    for _ in range(9):
        large = f"( {large}\n> {large} )"
    done = run_capped("-c", ENDLESS, write(f"{BASE}{rules}t $p |- {large} $= ? $."), model)
    assert done.stdout == "None out of memory\n", done.stderr[-1000:]


@pytest.mark.parametrize(("gigabytes", "threads"), [(1.25, 2), (1.5, 2), (4, 16)])
def test_a_limit_on_the_address_space_leaves_room_for_the_threads(logic, gigabytes, threads):
    def cap():
        resource.setrlimit(resource.RLIMIT_AS, (int(gigabytes * 2**30),) * 2)

    for arguments in ["demo"], ["prove", logic, "rotate", "--threads", str(threads)]:
        command = [sys.executable, "-m", "mmcore", *arguments]
        done = subprocess.run(command, capture_output=True, text=True, preexec_fn=cap, timeout=300)
        assert done.returncode == 0, done.stderr[-1000:]


def test_the_deepest_formula_can_be_proved(write):
    deep = "( p >\n" * 1990 + "p" + " )\n" * 1990
    rule = "${ h $e |- q $. r $a |- ( p > q ) $. $}"
    path = write(f"{BASE}{rule} deep $a |- {deep} $. t $p |- ( q > {deep} ) $= ? $.")
    assert capped("prove", path, "--write", "--passes", 5).returncode == 0
