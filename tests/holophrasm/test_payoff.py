"""What the payoff network learns from, and what it is told about a goal."""

import numpy as np
import pytest

import mmcore
from mmcore import _core
from mmcore.models.guide import Goals
from mmcore.models.holophrasm.guide import NetworkGuide
from mmcore.models.holophrasm.inference import FrozenNetworks
from mmcore.models.holophrasm.matches import matches
from mmcore.models.holophrasm.model import Holophrasm, Tokenizer
from mmcore.support.arrays import Ragged
from mmcore.training.holophrasm.negatives import wrong_subgoals
from mmcore.training.holophrasm.presets import PRESETS
from mmcore.training.holophrasm.steps import Steps

RULES = """
$c |- wff ( ) -> a b c d e $. $v p q r $.
wp $f wff p $. wq $f wff q $. wr $f wff r $.
wi $a wff ( p -> q ) $. wa $a wff a $. wb $a wff b $. wc $a wff c $. wd $a wff d $. we $a wff e $.
plain $a |- a $.
${ one.1 $e |- b $. one $a |- a $. $}
${ other.1 $e |- c $. other $a |- a $. $}
${ two.1 $e |- d $. two.2 $e |- e $. two $a |- a $. $}
${ known.1 $e |- b $. known $p |- a $= known.1 one $. $}
${ nested.1 $e |- ( p -> ( q -> r ) ) $. nested.2 $e |- q $. nested $p |- a $= plain $. $}
"""


@pytest.fixture
def database(write):
    return mmcore.Database(write(RULES))


@pytest.fixture
def model(database):
    keys = _core.Vocabulary.keys(database._core), _core.Terms(database._core).rule_keys()
    return Holophrasm(PRESETS["tiny"].architecture, *keys)


def test_the_positives_are_each_proofs_distinct_premises(propositional):
    database = mmcore.Database(propositional)
    steps = Steps(database, "train")
    found = steps.premises(np.arange(len(steps)))
    for theorem in np.unique(steps.theorems):
        own = [
            tuple(row) for at, row in zip(found.contexts, found.terms, strict=True) if at == theorem
        ]
        *premises, _ = map(tuple, database.steps(database.labels[theorem]).goals)
        assert sorted(own) == sorted(premises)


@pytest.mark.parametrize(
    ("ranking", "expected"),
    [
        ("plain one other two", "c"),
        ("two other one plain", "d e"),
        ("other plain two one", "c d e"),
    ],
)
def test_the_negatives_follow_the_best_lemmas_to_two_subgoals(
    database, model, monkeypatch, ranking, expected
):
    class Ranked(NetworkGuide):
        def theorems(self, goals, candidates):
            places = [ranking.split().index(database.labels[at]) for at in candidates.values]
            return -np.array(places, np.float32)

    monkeypatch.setattr(mmcore.Database, "theorems", lambda *_: ["known"])
    guide = Ranked.of(FrozenNetworks(model), database)
    wrong = wrong_subgoals(guide, Steps(database, "train"), np.array([0]))
    assert list(map(database.spell, wrong.terms)) == expected.split()


def test_each_subterm_is_matched_against_its_own_hypotheses_and_goal(database, model):
    contexts = ["nested", "known", "nested"]
    texts = ["( ( q -> r ) -> ( r -> q ) )", "( b -> a )", "( p -> ( q -> r ) )"]
    terms = [database.parse(text, context=at) for text, at in zip(texts, contexts, strict=True)]
    goals = Goals(np.array(list(map(database.number, contexts))), Ragged.from_rows(terms))
    inputs = Tokenizer(model, database).goals(goals, 0)
    found = np.split(matches(inputs), inputs.bodies.offsets[1:-1])

    def facts(goal):
        """The last position ends the section."""
        return " ".join("".join(str(int(fact)) for fact in row[1:]) for row in goal[:-1])

    assert np.exp(2 * found[0][:-1, 0]).round().tolist() == [7, 3, 1, 1, 3, 1, 1]
    assert facts(found[0]) == "0000 0110 1011 0011 0000 0011 1011"
    assert facts(found[1]) == "0000 1010 0000"
    assert facts(found[2]) == "1010 0010 0110 1010 0010"
