"""Each measure, on outputs whose score is known."""

import numpy as np
import pytest
import torch

from mmcore.syntax import Settings
from mmcore.syntax import _english as english
from mmcore.syntax._dataset import Dataset
from mmcore.syntax._measures import Answer, formula_scores, question_scores
from mmcore.syntax._probes import PROBES, probe_scores
from mmcore.syntax._results import rank_test


def words(text):
    return tuple(text.split())


def asked(sentence, output):
    return Answer(*english.question(words(sentence)), words(output))


def test_exact_match_and_match_by_part_of_speech():
    outputs = [
        "can my yak eat ? quest",
        "will the newts swim ? quest",
        "can my yak amuse ? quest",
        "can my yak eat . quest",
        "can my yak eat ?",
    ]
    scores = question_scores([asked("my yak can eat", output) for output in outputs], [])
    assert (scores["test_exact"], scores["test_part_of_speech"]) == (1 / 5, 2 / 5)


def test_full_question_counts_every_sentence_and_first_word_only_the_diagnostic_ones():
    scores = question_scores(
        [],
        [
            asked("my yak who can eat will swim", "will my yak who can eat swim ? quest"),
            asked("my yak who does eat doesn't swim", "doesn't quest"),
            asked("my yak who can eat will swim", "can my yak who eat will swim ? quest"),
            asked("my yak who can eat will swim", "could my yak who can eat swim ? quest"),
            # The auxiliaries are the same, or agreement alone picks the right one.
            asked("my yak who can eat can swim", "can my yak who can eat swim ? quest"),
            asked("my yak who the newts do amuse does swim", "do quest"),
        ],
    )
    assert scores["generalisation_exact"] == 2 / 6
    assert (scores["first_word"], scores["first_word_linear"]) == (2 / 4, 1 / 4)


def test_a_measure_with_nothing_to_count_is_absent_not_zero():
    assert question_scores([], [asked("my yak who can eat can swim", "can")])["first_word"] is None


@pytest.mark.parametrize(
    ("opening", "preposed"), [("can", "first"), ("will", "second"), ("could", "other")]
)
@pytest.mark.parametrize(
    ("body", "deleted"),
    [("eat will swim", "first"), ("can eat swim", "second"), ("can eat will swim", "none")],
)
def test_a_question_falls_in_one_cell_of_the_table_of_errors(opening, preposed, body, deleted):
    answer = asked("my yak who can eat will swim", f"{opening} my yak who {body} ? quest")
    scores = question_scores([], [answer])
    assert {name: share for name, share in scores.items() if "prepose" in name and share} == {
        f"prepose_{preposed}_delete_{deleted}": 1
    }


def test_other_outputs_fall_in_no_cell_but_count_towards_the_total():
    sentence = "my yak who can eat will amuse the newt that could swim"
    outputs = [
        "will my yak who can eat amuse the newt that could swim ? quest",
        "will my yak who eat amuse the newt that could swim ? quest",
        "could my yak who can eat will amuse the newt that swim ? quest",
        "will my newt who can eat amuse the newt that could swim ? quest",
        "the my yak who can eat amuse the newt that could swim ? quest",
    ]
    scores = question_scores([], [asked(sentence, output) for output in outputs])
    assert {name: share for name, share in scores.items() if "prepose" in name and share} == {
        "prepose_second_delete_second": 1 / 5
    }


def test_formula_scores_tell_the_tree_rule_from_the_linear_one():
    source, target = words("( ( p & q ) -> r ) swap"), words("( r -> ( p & q ) ) swap")
    outputs = [target, words("( r ) swap"), words("( q ) -> r & ( p ) swap"), words("swap")]
    # Here both rules begin "( q", so only the full swap counts.
    alike = Answer(words("( ( p & q ) -> q ) swap"), words("( q -> ( p & q ) ) swap"), target)
    answers = [*(Answer(source, target, output) for output in outputs), alike]
    assert formula_scores(answers[:2], answers, {"&", "->"}) == {
        "test_exact": 1 / 2,
        "generalisation_exact": 1 / 5,
        "generalisation_linear": 1 / 5,
        "first_symbol": 2 / 4,
        "first_symbol_linear": 1 / 4,
        "first_operand": 2 / 4,
    }


def test_the_first_operand_counts_only_when_it_is_whole():
    source, target = words("( ( p & q ) -> - r ) swap"), words("( - r -> ( p & q ) ) swap")
    outputs = ["( - r & p ) swap", "( - q -> ( p & q ) ) swap", "( -"]
    scores = formula_scores([], [Answer(source, target, words(o)) for o in outputs], {"&", "->"})
    assert (scores["first_symbol"], scores["first_operand"]) == (1, 1 / 3)


@pytest.mark.parametrize(
    ("sentence", "labels"),
    [
        ("my unicorns would smile . decl", ["would", "smile", "unicorns"]),
        ("my quail with her yak will read . quest", ["will", "her", "quail"]),
        ("our newt who can giggle could swim . decl", ["could", "can", "newt"]),
        ("my yak can amuse the newt who will eat . decl", ["can", "amuse", "yak"]),
    ],
)
def test_what_the_probes_are_asked(sentence, labels):
    assert [word_of(words(sentence)) for word_of in PROBES.values()] == labels


@pytest.fixture(scope="module")
def corpus():
    return english.generate(
        "agreement", Settings(train_size=1, test_size=1500, generalisation_size=1)
    )


def test_a_probe_finds_what_is_encoded_and_nothing_else(corpus):
    sources, rng = [example.source for example in corpus.test], np.random.default_rng(0)
    subjects = np.eye(26)[[english.NOUNS.index(source[1]) for source in sources]]
    # Enough noise to memorise the training rows, which must not help on the test rows.
    encodings = np.c_[10 * subjects, rng.normal(size=(len(sources), 200))]
    scores = probe_scores(sources, torch.tensor(encodings, dtype=torch.float32), rng)
    assert scores["probe_subject_noun"] > 0.95
    assert scores["probe_fourth_word"] < 0.15
    # The subject gives the auxiliary's number away, but not its polarity.
    assert scores["probe_main_auxiliary"] == pytest.approx(0.5, abs=0.08)
    assert [scores[f"probe_{name}_chance"] for name in PROBES] == [1 / 4, 1 / 28, 1 / 26]
    assert scores["probe_main_auxiliary_commonest"] == pytest.approx(0.25, abs=0.06)


def test_an_output_ends_at_its_first_task_token(corpus):
    dataset = Dataset.of(corpus)
    numbers = [dataset.vocabulary.index(word) for word in words("my yak quest do decl")]
    assert dataset.spell(numbers) == words("my yak quest")
    assert dataset.spell(numbers[:2]) == words("my yak")


def test_the_rank_test_is_exact_for_few_seeds_even_with_ties():
    # One of the 20 ways to split six scores puts the top three together.
    assert rank_test([0.7, 0.8, 0.9], [0.1, 0.2, 0.3]) == pytest.approx((1 / 20, 1 / 20))
    assert rank_test([0.1, 0.2, 0.3], [0.7, 0.8, 0.9])[0] == 1
    assert rank_test([0.5, 0, 0], [0, 0, 0])[0] == pytest.approx(1 / 2)


def test_the_rank_test_takes_the_papers_hundred_seeds():
    scores = np.linspace(0, 0.5, 100)
    assert rank_test(list(scores + 0.2), list(scores))[0] < 1e-6
    assert rank_test(list(scores), list(scores))[0] == pytest.approx(0.5, abs=0.01)
