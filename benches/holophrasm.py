"""Measures Holophrasm's three networks on stored proofs, counting as the paper does.

Usage: holophrasm.py DB MODEL SPLIT [RESULTS...]. DB is not blinded. Each results file is from
`evaluate`, and gets the paper's measures of a search.
"""

import json
import sys
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
import torch

import mmcore
from mmcore.models.holophrasm.guide import NetworkGuide
from mmcore.models.holophrasm.inference import FrozenNetworks
from mmcore.models.holophrasm.model import load_holophrasm
from mmcore.models.policy import find_model
from mmcore.support.arrays import Integers, Ragged
from mmcore.support.devices import single_threaded
from mmcore.training.holophrasm.objectives import GenerativeObjective
from mmcore.training.holophrasm.payoff_data import Examples, PaperPayoffObjective, shards
from mmcore.training.holophrasm.presets import PRESETS
from mmcore.training.holophrasm.steps import TrainingSteps
from mmcore.training.prefetch import prefetch

SAMPLE = 4000
# The payoff's examples come from whole proofs: one in this many.
PAYOFF_EVERY = 12
BATCH = 100
WIDTHS = (1, 5, 20)
EARLY = 5000


def batches(order: Integers) -> Iterator[Integers]:
    sample = np.sort(order[:SAMPLE])
    return (sample[first : first + BATCH] for first in range(0, len(sample), BATCH))


def ranks(guide: NetworkGuide, steps: TrainingSteps, chosen: Integers) -> Integers:
    """How many viable theorems score at least as high as the one that each step applies."""
    viable = Ragged(*steps.corpus.viable(chosen))
    logits, owners = guide.theorems(steps.goals(chosen), viable), viable.owners()
    is_right = viable.values == steps.lemmas[chosen][owners]
    right = np.full(len(chosen), -np.inf)
    right[owners[is_right]] = logits[is_right]
    return np.bincount(owners[logits >= right[owners]], minlength=len(chosen))


def hits(guide: NetworkGuide, steps: TrainingSteps, chosen: Integers, width: int) -> int:
    """For how many steps the beam has a proposal with every variable right."""
    lemmas, stored = steps.lemmas[chosen], Ragged(*steps.corpus.values(chosen))
    known = Ragged(*steps.corpus.constrained(chosen, lemmas))
    questions, _, values = replace(guide, beam=width).propose(steps.theorems[chosen], lemmas, known)
    pairs = zip(questions, values, strict=True)
    return len({question for question, row in pairs if np.array_equal(row, stored[question])})


@torch.no_grad()
@single_threaded()
def measure_networks(database: mmcore.Database, name: str, split: str) -> None:
    model, random = load_holophrasm(find_model(name))[0], np.random.default_rng(0)
    guide = NetworkGuide.of(FrozenNetworks(model), database)
    in_parallel = partial(prefetch, threads=database.threads, ahead=4 * database.threads)
    steps, preset = TrainingSteps(database, split), PRESETS["paper"]

    for name, weights in ("Expanded trees", steps.repeats), ("Distinct steps", np.ones(len(steps))):
        print(name)
        order = steps.drawn_by_weight(weights, random)
        places = np.concatenate(list(in_parallel(partial(ranks, guide, steps), batches(order))))
        print("  Relevance top 1, 5, 20:", *(f"{np.mean(places <= top):.1%}" for top in WIDTHS))

        writing = GenerativeObjective(model, guide.tokenizer, preset)
        parts = list(batches(steps.drawn_by_weight(weights * steps.have_values, random)))
        costs = torch.cat([writing.batch(steps, chosen, random)().costs for chosen in parts])
        print(f"  Generative perplexity: {costs.mean().exp():.2f}")
        for width in WIDTHS:
            found = sum(in_parallel(partial(hits, guide, steps, width=width), parts))
            print(f"  Generative accuracy at beam {width}: {found / sum(map(len, parts)):.1%}")

    measure_payoff(guide, TrainingSteps(database, split, PAYOFF_EVERY), database.threads)


def measure_payoff(guide: NetworkGuide, steps: TrainingSteps, threads: int) -> None:
    model, random = guide.networks.model, np.random.default_rng(0)
    build = partial(Examples.of, guide, steps)
    shown = Examples.joined(list(prefetch(build, shards(steps), threads=threads, ahead=threads)))
    judging = PaperPayoffObjective(model, guide.tokenizer, PRESETS["paper"], {steps: shown})
    parts = np.split(np.arange(len(shown)), range(BATCH, len(shown), BATCH))
    are_right = torch.cat([judging.batch(steps, chosen, random)().are_right() for chosen in parts])
    print(
        f"Payoff accuracy on {len(shown):,} examples: {are_right.float().mean():.1%}; "
        f"always answering no: {1 - shown.are_positive.mean():.1%}"
    )


def measure_search(database: mmcore.Database, path: Path) -> None:
    rows = [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]
    first = set(database.theorems()[:EARLY])
    early = [row["proof"] is not None for row in rows if row["label"] in first]
    passes = [row["passes"] for row in rows if row["proof"]]
    print(
        f"{path}: {len(passes)} of {len(rows)} proved; {sum(early)} of {len(early)} among the "
        f"first {EARLY:,} theorems; a median of {np.median(passes):g} passes to a proof, and "
        f"{passes.count(0)} proofs with none"
    )


def main(path: str, model: str, split: str, *results: str) -> None:
    database = mmcore.Database(path)
    measure_networks(database, model, split)
    for file in results:
        measure_search(database, Path(file))


if __name__ == "__main__":
    if len(sys.argv) < 4:
        sys.exit(__doc__)
    main(*sys.argv[1:])
