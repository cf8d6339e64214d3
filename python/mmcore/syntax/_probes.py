"""Linear classifiers that read a word of the input from its encoding."""

import math
from collections.abc import Callable
from copy import deepcopy

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import cross_entropy

from mmcore.syntax import _english as english
from mmcore.syntax._corpus import Words
from mmcore.syntax._measures import Scores

_MIN_SENTENCES = 20  # With fewer, none would be held out to stop the training.
_BATCH_SIZE, _RATE, _PATIENCE, _MAX_EPOCHS = 256, 0.01, 5, 200


def _main_auxiliary(source: Words) -> str | None:
    places = english.auxiliary_places(source)[english.has_subject_clause(source) :]
    return source[places[0]] if places else None


PROBES: dict[str, Callable[[Words], str | None]] = {
    "main_auxiliary": _main_auxiliary,
    "fourth_word": lambda source: source[3] if len(source) > 3 else None,
    "subject_noun": lambda source: source[1],
}


def probe_scores(sources: list[Words], encodings: Tensor, rng: np.random.Generator) -> Scores:
    """Each probe's accuracy, that of a uniform guess, and that of guessing the commonest word."""
    scores: Scores = {}
    for name, word_of in PROBES.items():
        words = [word_of(source) for source in sources]
        rows = [row for row in rng.permutation(len(words)).tolist() if words[row] is not None]
        figures: tuple[float | None, ...] = (None, None, None)
        if len(rows) >= _MIN_SENTENCES:
            classes, labels = np.unique([str(words[row]) for row in rows], return_inverse=True)
            targets = torch.tensor(labels, device=encodings.device)
            figures = _measure_probe(encodings[rows], targets, len(classes), rng)
        names = (f"probe_{name}", f"probe_{name}_chance", f"probe_{name}_commonest")
        scores.update(zip(names, figures, strict=True))
    return scores


class Probe(nn.Linear):
    """A softmax classifier. Its loss is convex, so it can start from zeros and needs no seed."""

    def reset_parameters(self) -> None:
        nn.init.zeros_(self.weight)
        nn.init.zeros_(self.bias)


def _measure_probe(
    encodings: Tensor, labels: Tensor, classes: int, rng: np.random.Generator
) -> tuple[float, float, float]:
    """Fit on the first 75% of the rows, stop early on the next 5%, and score on the rest."""
    cuts = [len(labels) * 15 // 20, len(labels) * 16 // 20]
    train, held_out, test = encodings.tensor_split(cuts)
    train_labels, held_out_labels, test_labels = labels.tensor_split(cuts)

    probe = Probe(encodings.shape[1], classes, device=encodings.device, dtype=encodings.dtype)
    optimiser = torch.optim.Adam(probe.parameters(), lr=_RATE)
    best = deepcopy(probe)
    least_loss = math.inf
    best_epoch = 0
    for epoch in range(_MAX_EPOCHS):
        order = torch.tensor(rng.permutation(len(train)), device=encodings.device)
        for rows in torch.split(order, _BATCH_SIZE):
            optimiser.zero_grad()
            torch.autograd.backward(cross_entropy(probe(train[rows]), train_labels[rows]))
            optimiser.step()
        loss = cross_entropy(probe(held_out), held_out_labels).item()
        if loss < least_loss:
            best = deepcopy(probe)
            least_loss = loss
            best_epoch = epoch
        elif epoch - best_epoch >= _PATIENCE:
            break

    def accuracy(guesses: Tensor) -> float:
        return int((guesses == test_labels).sum()) / len(test)

    return accuracy(best(test).argmax(1)), 1 / classes, accuracy(train_labels.bincount().argmax())
