import re
from collections import Counter
from itertools import chain

import pytest

from mmcore.syntax import Settings
from mmcore.syntax import _english as english
from mmcore.syntax._measures import _is_diagnostic

CLAUSE = "Rel (?:(?P<{0}_i>Aux Vi)|(?P<{0}_t>Aux Vt Det N)|(?P<{0}_g>Det N Aux Vt))"
PHRASE = "(?P<{0}>Det N(?: (?P<{0}_pp>Prep Det N)| (?P<{0}_rc>" + CLAUSE + "))?)"
SENTENCE = re.compile(f"{PHRASE.format('s')} Aux (?:Vi|Vt {PHRASE.format('o')})")


def parse(example):
    return SENTENCE.fullmatch(" ".join(map(english.PARTS_OF_SPEECH.get, example.source[:-2])))


@pytest.fixture(scope="module", params=["no-agreement", "agreement"])
def language(request):
    return request.param


@pytest.fixture(scope="module")
def corpus(language):
    return english.generate(language, Settings())


def test_the_sets_have_the_papers_sizes_and_share_no_sentence(corpus):
    assert [len(examples) for examples in corpus] == [120_000, 10_000, 10_000]
    assert len({example.source[:-1] for example in chain(*corpus)}) == 140_000


def test_the_vocabulary_and_lengths_are_the_papers(corpus):
    words = {word for source, target in corpus.test for word in source + target}
    assert len(words - {"decl", "quest"}) == 66
    assert {len(example.source) for example in corpus.test} <= set(range(6, 19))
    assert len({example.source[3] for example in corpus.test}) == 28


def test_questions_with_a_clause_on_the_subject_are_withheld(corpus):
    def kinds(examples):
        return {(source[2] in ("who", "that"), source[-1]) for source, _ in examples}

    familiar = {(False, "decl"), (False, "quest"), (True, "decl")}
    assert kinds(corpus.train) == kinds(corpus.test) == familiar
    assert kinds(corpus.generalisation) == {(True, "quest")}


def test_targets_copy_or_front_the_main_auxiliary(corpus):
    for example in corpus.test + corpus.generalisation:
        words, main = list(example.source[:-2]), len(parse(example)["s"].split())
        if example.source[-1] == "decl":
            assert example.target == example.source
        else:
            assert example.target == (words.pop(main), *words, "?", "quest")


def test_each_auxiliary_agrees_with_its_own_subject(language, corpus):
    pairs = set()
    for example in corpus.test:
        match, words = parse(example), example.source
        main = len(match["s"].split())
        pairs.add((words[1], words[main]))
        for role, start in (("s", 0), ("o", main + 2)):
            if match[f"{role}_g"]:
                pairs.add((words[start + 4], words[start + 5]))
            elif match[f"{role}_rc"]:
                pairs.add((words[start + 1], words[start + 3]))
    found = {(noun in english.PLURALS, auxiliary) for noun, auxiliary in pairs}
    if language == "agreement":
        assert found == {(False, "does"), (False, "doesn't"), (True, "do"), (True, "don't")}
    else:
        assert found == {(plural, modal) for plural in (False, True) for modal in english.MODALS}


def test_the_proportions_are_those_of_the_released_data(language, corpus):
    def shares(examples, *groups):
        """The percentage of examples that match each group, counting only its first match."""
        matches = [parse(example) for example in examples]
        counts = Counter(next((name for name in groups if each[name]), None) for each in matches)
        return [100 * counts[name] / len(matches) for name in groups]

    copies = [example for example in corpus.test if example.source[-1] == "decl"]
    with_object_clause = [example for example in corpus.test if parse(example)["o_rc"]]
    found = [
        *shares(copies, "s_pp", "s_rc"),
        *shares([example for example in copies if parse(example)["o"]], "s_pp", "s_rc"),
        *shares(corpus.generalisation, "o_pp", "o_rc", "o"),
        *shares(corpus.generalisation, "s_i", "s_t", "s_g"),
        *shares(with_object_clause, "o_i", "o_t", "o_g"),
        100 - len(copies) / 100,
        sum(_is_diagnostic(example.source) for example in corpus.generalisation) / 100,
    ]
    released = {
        "no-agreement": [22, 34, 20, 30, 25, 25, 25, 34, 33, 33, 50, 26, 24, 39, 74.4],
        "agreement": [24, 31, 21, 28, 23, 30, 24, 25, 25, 50, 49, 26, 25, 40, 37.2],
    }
    assert found == pytest.approx(released[language], abs=2)


def test_the_seed_decides_the_data():
    def generate(seed):
        sizes = {"train_size": 50, "test_size": 5, "generalisation_size": 5}
        return english.generate("agreement", Settings(data_seed=seed, **sizes))

    assert generate(1) == generate(1) != generate(2)
