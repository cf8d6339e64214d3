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
from mmcore.training.holophrasm import payoff_data
from mmcore.training.holophrasm.negatives import wrong_subgoals
from mmcore.training.holophrasm.payoff_data import Examples
from mmcore.training.holophrasm.presets import PRESETS
from mmcore.training.holophrasm.steps import TrainingSteps

RULES = """
$c |- wff ( ) -> a b c d e $. $v p q r $.
wp $f wff p $. wq $f wff q $. wr $f wff r $.
wi $a wff ( p -> q ) $. wa $a wff a $. wb $a wff b $. wc $a wff c $. wd $a wff d $. we $a wff e $.
plain $a |- a $.
${ one.1 $e |- b $. one $a |- a $. $}
${ other.1 $e |- c $. other $a |- a $. $}
${ two.1 $e |- d $. two.2 $e |- e $. two $a |- a $. $}
${ cut.1 $e |- p $. cut.2 $e |- ( p -> e ) $. cut $a |- a $. $}
${ back.1 $e |- a $. back $a |- b $. $}
${ known.1 $e |- b $. known $p |- a $= known.1 one $. $}
fact $a |- b $.
short $p |- a $= fact one $.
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
    steps = TrainingSteps(database, "train")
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
        ("plain one other two cut", "c"),
        ("two other one plain cut", "d e"),
        ("other plain two one cut", "c d e"),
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
    wrong = wrong_subgoals(guide, TrainingSteps(database, "train"), np.array([0]))
    assert list(map(database.spell, wrong.terms)) == expected.split()


@pytest.mark.parametrize(
    ("logits", "negatives"),
    [
        ({"plain": 0, "one": -1}, []),
        ({"plain": 0, "other": -1}, ["c"]),
        ({"two": 0, "other": -1}, ["c", "d", "e"]),
        # The second value for `cut` loses 2 to its first, and so it ranks between these two.
        ({"cut": 0, "other": -1}, ["( d -> e )", "c", "d"]),
        ({"cut": 0, "other": -3}, ["( b -> e )", "( d -> e )", "d"]),
    ],
)
def test_the_papers_data_has_each_step_and_the_subgoals_of_its_two_best_applications(
    database, model, monkeypatch, logits, negatives
):
    """The proof has `a` and `b`. The lemmas `one` and `back` lead to them, but not as negatives."""

    class Scripted(NetworkGuide):
        def theorems(self, goals, candidates):
            return np.float32([logits.get(database.labels[at], -9) for at in candidates.values])

        def propose(self, contexts, lemmas, known):
            rows = []
            for question, lemma in enumerate(lemmas):
                if database.labels[lemma] == "cut":
                    rows.append((question, -5, [database.number("wd")]))
                    rows.append((question, -7, [database.number("wb")]))
                else:
                    rows.append((question, 0, []))
            questions, scores, values = zip(*rows, strict=True)
            return np.array(questions), np.float32(scores), Ragged.from_rows(values)

    monkeypatch.setattr(mmcore.Database, "theorems", lambda *_: ["short"])
    guide, steps = Scripted.of(FrozenNetworks(model), database), TrainingSteps(database, "train")
    examples = Examples.of(guide, steps, np.arange(len(steps)))
    texts = np.array(list(map(database.spell, examples.goals(np.arange(len(examples))).terms)))
    assert sorted(texts[examples.are_positive]) == ["a", "b"]
    assert sorted(texts[~examples.are_positive]) == negatives


def test_shards_hold_whole_proofs_and_are_built_once(propositional, tmp_path, monkeypatch):
    database = mmcore.Database(propositional)
    keys = _core.Vocabulary.keys(database._core), np.empty(0, np.int64)
    networks = FrozenNetworks(Holophrasm(PRESETS["paper"].architecture, *keys))
    guide, steps = NetworkGuide.of(networks, database), TrainingSteps(database, "train")
    monkeypatch.setattr(payoff_data, "SHARD_STEPS", 20)
    built = list(payoff_data.stored_shards(guide, steps, tmp_path, {}, threads=2))
    theorems = np.concatenate([np.unique(shard.theorems) for shard in built])
    assert len(built) > 2 and np.array_equal(theorems, np.unique(steps.theorems))

    read = list(payoff_data.stored_shards(None, steps, tmp_path, {}, threads=2))
    np.testing.assert_equal(vars(Examples.joined(read)), vars(Examples.joined(built)))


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
