"""Running a trained network over the test and generalisation sets, and scoring it."""

from itertools import chain

import numpy as np
import torch
from torch import Tensor, nn

from mmcore.syntax._batches import dropout_factors, kept_entries
from mmcore.syntax._corpus import SWAP, Example
from mmcore.syntax._dataset import PADDING, Group
from mmcore.syntax._formulas import main_connectives
from mmcore.syntax._measures import Answer, Scores, formula_scores, question_scores
from mmcore.syntax._network import Batch, Output
from mmcore.syntax._probes import probe_scores
from mmcore.syntax._training import Checkpoint, Experiment

_BATCH_SIZE = 128


def evaluate(experiment: Experiment, checkpoint: Checkpoint, device: str) -> Scores:
    dataset = experiment.dataset
    network = experiment.network(checkpoint.seed, checkpoint.best).to(device).eval()
    rng = experiment.rng(checkpoint.seed, "evaluation")
    test, encodings = _answers(network, experiment, dataset.test, rng, device)
    generalisation, _ = _answers(network, experiment, dataset.generalisation, rng, device)

    if generalisation[0].source[-1] == SWAP:
        examples = (
            Example(dataset.spell(source), dataset.spell(target))
            for group in chain(dataset.train, dataset.test, dataset.generalisation)
            for source, target in zip(group.sources.tolist(), group.targets.tolist(), strict=True)
        )
        return formula_scores(test, generalisation, main_connectives(examples))
    probes = probe_scores([answer.source for answer in test], encodings, rng)
    return question_scores(test, generalisation) | probes


@torch.no_grad()
def _answers(
    network: nn.Module,
    experiment: Experiment,
    groups: list[Group],
    rng: np.random.Generator,
    device: str,
) -> tuple[list[Answer], Tensor]:
    """Decode every example greedily. Return the answers, and the encodings of the inputs."""
    answers: list[Answer] = []
    encodings = []
    for group in groups:
        for start in range(0, len(group.sources), _BATCH_SIZE):
            sources, targets, source_trees, target_trees = (
                table[start : start + _BATCH_SIZE] for table in group
            )
            # No measure credits an output more than one word longer than its target.
            rows = len(sources)
            steps = targets.shape[1] + 1
            is_kept = torch.tensor(kept_entries(rng, rows, steps, experiment.settings))
            target_trees = np.pad(target_trees, [(0, 0), (0, 1), (0, 0)])
            batch = Batch(
                torch.tensor(sources, dtype=torch.long, device=device),
                # The network is told how many words to write, but never the target.
                torch.full((rows, steps), PADDING, device=device),
                # The authors' code leaves dropout on while it evaluates.
                dropout_factors(is_kept.to(device), experiment.settings),
                torch.tensor(False, device=device),
                torch.tensor(source_trees, dtype=torch.long, device=device),
                torch.tensor(target_trees, dtype=torch.long, device=device),
            )
            output: Output = network(batch)
            written = output.logits.argmax(-1).tolist()
            for sentences in zip(sources.tolist(), targets.tolist(), written, strict=True):
                answers.append(Answer(*map(experiment.dataset.spell, sentences)))
            encodings.append(output.encodings)
    return answers, torch.cat(encodings)
