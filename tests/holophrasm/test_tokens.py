"""What the core writes for the networks, and its beam search."""

import numpy as np
import pytest

import mmcore
from mmcore import Ragged, _core
from mmcore.models.holophrasm.tokens import Inputs, pair
from mmcore.training.holophrasm.steps import TrainingSteps

END_OF_HYPOTHESIS, END_OF_SECTION, START, UNCONSTRAINED, TARGET = range(5)


class Tokens:
    def __init__(self, path):
        self.database = mmcore.Database(path)
        keys = _core.Vocabulary.keys(self.database._core)
        self.vocabulary = _core.Vocabulary(self.database._core, keys)
        self.size = _core.SPECIAL_TOKENS + len(keys)

    def numbers(self, *labels):
        return np.array([self.database.number(label) for label in labels])

    def goal(self, context, formula, seed=None):
        terms = Ragged.from_rows([self.database.parse(formula, context=context)])
        return Inputs.of(self.vocabulary.goals(self.numbers(context), pair(terms), seed))

    def beams(self, context, rule, formula, width):
        goals = Ragged.from_rows([self.database.parse(formula, context=context)])
        viable = self.database.viable(self.numbers(context), goals)
        known = viable.substitutions[list(viable.theorems[0]).index(self.database.number(rule))]
        asked = self.numbers(context), self.numbers(rule), pair(Ragged.from_rows([known]))
        return self.vocabulary.beams(asked, width, None)

    def search(self, beams, probabilities):
        """`probabilities` is given how many tokens of the value have been written."""
        while beams.next_round() is not None:
            written = 0
            while (frontier := beams.frontier()) is not None:
                row = probabilities(written).astype(np.float32)
                beams.advance(np.tile(row, len(frontier[0])))
                written += 1
        _, scores, values = beams.proposals()
        return scores, [[self.database.labels[label] for label in row] for row in Ragged(*values)]


@pytest.fixture
def tokens(logic):
    return Tokens(logic)


def test_a_goal_is_its_hypotheses_and_then_its_tree_in_preorder(tokens):
    inputs = tokens.goal("chain", "( -. th -> ph )")
    implies, negation, th, ph, end = inputs.bodies.tokens
    ps, ch = inputs.contexts.tokens[[2, 6]]
    assert inputs.contexts.tokens.tolist() == [
        *(implies, ph, ps, END_OF_HYPOTHESIS),
        *(implies, ps, ch, END_OF_HYPOTHESIS),
        *(implies, ch, th, end),
    ]
    assert end == END_OF_SECTION
    assert len({implies, negation, ph, ps, ch, th} - set(range(_core.SPECIAL_TOKENS))) == 6
    # Depth, degree, the parent's degree, and the position under the parent.
    features = [[0, 2, 0, 0], [1, 1, 2, 0], [2, 0, 1, 0], [1, 0, 2, 1], [0, 0, 0, 0]]
    np.testing.assert_allclose(inputs.bodies.features, 0.1 * np.array(features), rtol=1e-6)


def test_random_renaming_keeps_constructors_and_tells_variables_apart(tokens):
    namings = {
        tuple(tokens.goal("swap", "( ph -> ( ps -> ph ) )", seed).bodies.tokens)
        for seed in range(20)
    }
    assert len(namings) > 5 and len({naming[0] for naming in namings}) == 1
    assert all(ph == again != ps for _, ph, _, ps, again, _ in namings)


def test_a_prompt_marks_its_target_and_the_variables_still_to_come(tokens):
    beams = tokens.beams("rotate", "chain", "( ph -> ps )", 1)
    implies, ph, ps, _ = tokens.goal("rotate", "( ph -> ps )").bodies.tokens
    assert Inputs.of(beams.next_round()).bodies.tokens.tolist() == [
        *(implies, ph, TARGET, END_OF_HYPOTHESIS),
        *(implies, TARGET, UNCONSTRAINED, END_OF_HYPOTHESIS),
        *(implies, UNCONSTRAINED, ps, END_OF_SECTION),
    ]
    assert beams.frontier()[2][0].tolist() == [START]


@pytest.mark.parametrize("width", [1, 5, 20])
def test_a_beam_gives_distinct_terms_with_their_probabilities_best_first(tokens, width):
    row = np.full(tokens.size, 0.01)
    row[tokens.goal("swap", "( ph -> ps )").bodies.tokens[1:3]] = 0.5, 0.3
    scores, values = tokens.search(
        tokens.beams("swap", "syl", "( ph -> ps )", width), lambda _: row
    )
    assert values[:2] == [["wph"], ["wps"]][:width]
    assert len(set(map(tuple, values))) == width and list(scores) == sorted(scores, reverse=True)
    for score, labels in zip(scores, values, strict=True):
        chances = [{"wph": 0.5, "wps": 0.3}.get(label, 0.01) for label in labels]
        assert score == pytest.approx(np.log(chances).sum())
        assert tokens.database.spell(tokens.numbers(*labels))
        assert not {"wch", "wth", "cA", "cB"} & set(labels)


def test_the_mask_keeps_variables_apart_that_must_be(tokens):
    beams = tokens.beams("reflexive", "nonempty", "x = x", 20)
    _, values = tokens.search(beams, lambda _: np.full(tokens.size, 0.1))
    assert values and all(x != y and "vx" not in (x, y) for x, y in values)


def test_the_mask_offers_no_constructor_from_after_the_theorem(write, logic_text):
    tokens = Tokens(write(logic_text + "$c T. $. wtru $a wff T. $. late $p |- T. $= ? $.\n"))

    def offered(context):
        beams = tokens.beams(context, "mp", "F.", 100)
        return tokens.search(beams, lambda _: np.full(tokens.size, 0.1))[1]

    assert ["wtru"] in offered("late") and ["wtru"] not in offered("swap")


@pytest.mark.parametrize(("negations", "lengths"), [(74, [75]), (75, [])])
def test_a_proposal_has_at_most_75_tokens(tokens, negations, lengths):
    negation, false, _ = tokens.goal("swap", "-. F.").bodies.tokens

    def probabilities(written):
        return np.arange(tokens.size) == (negation if written < negations else false)

    _, values = tokens.search(tokens.beams("swap", "mp", "F.", 5), probabilities)
    assert list(map(len, values)) == lengths


def test_steps_know_their_repeats_and_their_wrong_subgoals(logic):
    database = mmcore.Database(logic)
    corpus = _core.Corpus(database._core, ["swap", "chain"])
    facts = corpus.facts()
    rules = [database.labels[rule] for rule in facts["lemmas"]]
    assert rules == ["id", "right", "left", "both", "syl", "syl"]
    assert facts["repeats"].tolist() == [2, 1, 1, 1, 1, 1]
    assert facts["are_last"].tolist() == [True, False, False, False, True, False]

    last, syl = np.array([5]), np.array([database.number("syl")])
    assert corpus.values(last)[0].tolist() == [database.number("wch")]

    def wrong_subgoals(value):
        values = Ragged.from_rows([[database.number(value)]])
        return list(map(database.spell, Ragged(*corpus.wrong_subgoals(last, syl, pair(values))[1])))

    assert (wrong_subgoals("wch"), wrong_subgoals("wps")) == ([], ["( ps -> th )"])


def test_the_papers_epoch_draws_steps_as_often_as_their_weights_ask(propositional):
    steps = TrainingSteps(mmcore.Database(propositional), "train")
    weights = np.arange(len(steps), dtype=float) % 4
    drawn = np.bincount(
        steps.drawn_by_weight(weights, np.random.default_rng(0)), minlength=len(steps)
    )
    assert np.abs(drawn - weights * np.count_nonzero(weights) / weights.sum()).max() < 1
