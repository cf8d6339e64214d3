"""False statements that follow in a few steps once a `$d` condition is dropped."""

import re

import pytest

import mmcore

TEMPTATIONS = {
    "one dummy on both sides of a pair": "target $p |- F. $= ? $.",
    "one variable on both sides": "target $p |- -. x = x $= ? $.",
    "a pair that the theorem does not declare": "target $p |- -. A. x x = y $= ? $.",
    "a variable inside a formula": "target $p |- ( x = y -> A. x x = y ) $= ? $.",
    "a pair that breaks when a later hypothesis binds it": """
        ${ join.1 $e |- -. A. x x = y $. join.2 $e |- x e. y $. join $a |- A e. A $. $}
        ${ given $e |- z e. z $. target $p |- B e. B $= ? $. $}""",
    "the same, where the pair travels with a tabled answer": """
        ${ lift.1 $e |- -. A. x x = y $. lift $a |- A. x A. y -. -. -. -. F. $. $}
        ${ join.1 $e |- A. x A. y -. -. -. -. F. $. join.2 $e |- x e. y $. join $a |- A e. A $. $}
        ${ given $e |- z e. z $. target $p |- B e. B $= ? $. $}""",
}


def search(path, passes=30):
    return mmcore.Prover(mmcore.Database(path)).prove("target", passes=passes, keep_steps=False)[0]


@pytest.mark.parametrize("name", TEMPTATIONS)
def test_a_tempting_falsehood_stays_unproved(write, logic_text, name):
    text = logic_text + TEMPTATIONS[name]
    assert search(write(re.sub(r"\$d [^$]*\$\.", "", text))).proof is not None
    # The search itself must see the condition; it may not lean on the kernel's refusal.
    result = search(write(text))
    assert (result.proof, result.reason) == (None, "out of passes")


@pytest.mark.parametrize("statement", ["F.", "x =/= x", "-. A. x x = y", "_V = (/)", "E! x x = x"])
def test_set_mm_proves_no_falsehood_from_dtru(write, set_mm, statement):
    text = set_mm.path.read_text()
    end = text.index("$}", text.index("dtrucor $p")) + 2
    result = search(write(f"{text[:end]}\ntarget $p |- {statement} $= ? $."), 300)
    # The first is refuted by evaluating it. The others are left to the search, since this part of
    # set.mm does not yet fix the values of its relations.
    assert result.proof is None
    assert result.cause.kind == ("false" if statement == "F." else "passes")


def test_set_mm_proves_a_truth_from_dtru(write, set_mm):
    """This is the control for the test above: the search can use `dtru` where its `$d` holds."""
    text = set_mm.path.read_text()
    end = text.index("$}", text.index("dtrucor $p")) + 2
    target = "${ $d x y $. target $p |- ( A. x x = y -> ph ) $= ? $. $}"
    assert "dtru" in search(write(f"{text[:end]}\n{target}"), 300).proof.split()
