"""Running a trained network over the test and generalisation sets, and scoring it."""

from itertools import chain
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mmcore.syntax._backend import Backend
from mmcore.syntax._corpus import SWAP, Example
from mmcore.syntax._dataset import Group
from mmcore.syntax._formulas import main_connectives
from mmcore.syntax._layers import Stack
from mmcore.syntax._measures import Answer, Scores, formula_scores, question_scores
from mmcore.syntax._network import Network, dropout_factors
from mmcore.syntax._probes import probe_scores
from mmcore.syntax._training import Checkpoint, Experiment

_ROWS = 128


def evaluate(experiment: Experiment, checkpoint: Checkpoint, backend: Backend) -> Scores:
    dataset = experiment.dataset
    network = Network(experiment.design, Stack(backend, [checkpoint.best], learning=False))
    rng = experiment.rng(checkpoint.seed, "evaluation")
    test, encodings = _answers(network, experiment, dataset.test, rng)
    generalisation, _ = _answers(network, experiment, dataset.generalisation, rng)

    if generalisation[0].source[-1] == SWAP:
        examples = (
            Example(dataset.spell(source), dataset.spell(target))
            for group in chain(dataset.train, dataset.test, dataset.generalisation)
            for source, target in zip(group.sources.tolist(), group.targets.tolist(), strict=True)
        )
        return formula_scores(test, generalisation, main_connectives(examples))
    probes = probe_scores([answer.source for answer in test], encodings, rng)
    return question_scores(test, generalisation) | probes


def _answers(
    network: Network, experiment: Experiment, groups: list[Group], rng: np.random.Generator
) -> tuple[list[Answer], NDArray[Any]]:
    settings, spell = experiment.settings, experiment.dataset.spell
    answers: list[Answer] = []
    encodings = []
    for group in groups:
        for start in range(0, len(group.sources), _ROWS):
            sources, targets = (table[start : start + _ROWS] for table in group)
            # No measure credits an output more than one word longer than its target.
            shape = (targets.shape[1] + 1, 1, len(sources), settings.size)
            # The authors' code leaves dropout on while it evaluates.
            dropout = dropout_factors(rng, shape, settings.dropout)
            with np.errstate(over="ignore", invalid="ignore"):
                outputs, encoded = network.answer(sources.T[:, None].astype(np.int64), dropout)
            rows = zip(sources.tolist(), targets.tolist(), outputs[0].tolist(), strict=True)
            answers += (Answer(*map(spell, row)) for row in rows)
            encodings.append(encoded[0])
    return answers, np.concatenate(encodings)
