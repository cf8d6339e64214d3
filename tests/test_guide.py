"""The batched guide, with a real PyTorch module."""

import multiprocessing
import threading
from dataclasses import replace
from itertools import pairwise

import numpy as np
import pytest
import torch

import mmcore
from mmcore import Proposals, Ragged


class BagGuide(torch.nn.Module):
    """Reads a goal as a bag of tokens, and proposes the theorem's variables as values."""

    def __init__(self, database):
        super().__init__()
        torch.manual_seed(0)
        self.database, self.batches = database, []
        self.tokens = torch.nn.EmbeddingBag(len(database.labels), 16, include_last_offset=True)
        self.rules = torch.nn.Embedding(len(database.labels), 16)
        self.value = torch.nn.Linear(16, 1)

    def encode(self, kind, goals):
        assert threading.current_thread() is threading.main_thread()
        self.batches.append((kind, len(goals), len(set(goals.contexts))))
        return self.tokens(torch.tensor(goals.terms.values), torch.tensor(goals.terms.offsets))

    @torch.no_grad()
    def theorems(self, goals, candidates):
        encoded = self.encode("theorems", goals)[candidates.owners()]
        return (encoded * self.rules(torch.tensor(candidates.values))).sum(1) / 16

    @torch.no_grad()
    def substitutions(self, goals, theorems, known):
        encoded, questions, values = self.encode("substitutions", goals), [], []
        for question, (context, row) in enumerate(zip(goals.contexts, known, strict=True)):
            for variable in self.database.variables(self.database.labels[context]):
                questions.append(question)
                values.append([self.database.number(variable)] * int((row == -1).sum()))
        scores = (encoded[questions] * self.rules(torch.tensor([v[0] for v in values]))).sum(1)
        return Proposals(
            questions, torch.nn.functional.logsigmoid(scores), Ragged.from_rows(values)
        )

    @torch.no_grad()
    def payoffs(self, goals):
        return self.value(self.encode("payoffs", goals)).sigmoid()


@pytest.fixture
def database(write):
    def chain(name, start):
        steps = [f"( {a} -> {b} )" for a, b in pairwise(start)]
        given = "".join(f"{name}.{i} $e |- {step} $. " for i, step in enumerate(steps))
        return f"${{ {given} {name} $p |- ( {start[0]} -> {start[-1]} ) $= ? $. $}}\n"

    rules = """$c |- wff ( ) -> $. $v p q r s t $. wp $f wff p $. wq $f wff q $. wr $f wff r $.
        ws $f wff s $. wt $f wff t $. wi $a wff ( p -> q ) $.
        ${ syl.1 $e |- ( p -> q ) $. syl.2 $e |- ( q -> r ) $. syl $a |- ( p -> r ) $. $}
        ${ mp.1 $e |- p $. mp.2 $e |- ( p -> q ) $. mp $a |- q $. $}\n"""
    beyond = "f0 $p |- ( ( p -> p ) -> ( q -> q ) ) $= ? $. f1 $p |- ( p -> ( q -> p ) ) $= ? $."
    return mmcore.Database(write(rules + chain("three", "pqrs") + beyond), threads=2)


def test_a_module_guides_the_tree_to_a_proof(database):
    guide = BagGuide(database)
    three, *beyond = mmcore.Prover(database, guide, batch=32).prove(passes=2000)
    assert three.proof is not None and three.passes > 0
    assert [result.proof for result in beyond] == [None, None]
    assert {kind for kind, _, _ in guide.batches} == {"theorems", "substitutions", "payoffs"}
    assert max(size for _, size, _ in guide.batches) > 8
    assert max(theorems for _, _, theorems in guide.batches) == 3


def test_a_guided_search_in_passes_repeats_exactly(database):
    def run():
        results = mmcore.Prover(database, BagGuide(database)).prove(passes=200)
        return [replace(result, seconds=0) for result in results]

    assert run() == run()


def test_an_exception_in_the_guide_reaches_the_caller(database):
    guide = BagGuide(database)
    guide.payoffs = lambda goals: 1 / 0
    with pytest.raises(ZeroDivisionError):
        mmcore.Prover(database, guide).prove(passes=100)


@pytest.mark.parametrize(
    ("method", "answer", "cause"),
    [
        ("theorems", lambda goals, candidates: [], "gave 0 logits"),
        ("theorems", lambda goals, candidates: candidates.values * np.nan, "NaN"),
        ("payoffs", lambda goals: [2.0] * len(goals), "out of range"),
        ("payoffs", lambda goals: None, "not a usable array"),
        ("substitutions", lambda *_: [], "must be Proposals"),
        ("substitutions", lambda *_: Proposals([99], [0], Ragged.from_rows([[0]])), "question"),
        ("substitutions", lambda *_: Proposals([0], [0], Ragged.from_rows([[5]])), "end inside"),
        ("substitutions", lambda *_: Proposals([0], [0], Ragged.from_rows([[999]])), "token 999"),
    ],
)
def test_a_malformed_answer_is_named(database, method, answer, cause):
    guide = BagGuide(database)
    setattr(guide, method, answer)
    with pytest.raises(mmcore.GuideError, match=cause):
        mmcore.Prover(database, guide).prove(passes=100)


@pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")
def test_a_forked_process_searches_without_its_parents_threads(database):
    def search():
        results = mmcore.Prover(database, mmcore.StandIns()).prove(passes=50)
        return {result.label: (result.proof, result.passes) for result in results}

    def search_again():
        assert search() == in_parent

    in_parent = search()
    assert any(passes > 1 for _, passes in in_parent.values())
    child = multiprocessing.get_context("fork").Process(target=search_again, daemon=True)
    child.start()
    child.join(timeout=300)
    assert child.exitcode == 0
