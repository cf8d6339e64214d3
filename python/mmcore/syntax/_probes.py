"""Linear classifiers that read a word of the input from its encoding."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch.nn.functional import cross_entropy

from mmcore.syntax import _english as english
from mmcore.syntax._corpus import Words
from mmcore.syntax._measures import Scores

_FEWEST_SENTENCES = 20  # so that 5% of them is one
_BATCH, _RATE, _PATIENCE, _MOST_EPOCHS = 256, 0.01, 5, 200


def _main_auxiliary(source: Words) -> str | None:
    places = english.auxiliary_places(source)[english.has_subject_clause(source) :]
    return source[places[0]] if places else None


PROBES: dict[str, Callable[[Words], str | None]] = {
    "main_auxiliary": _main_auxiliary,
    "fourth_word": lambda source: source[3] if len(source) > 3 else None,
    "subject_noun": lambda source: source[1],
}


def probe_scores(sources: list[Words], encodings: NDArray[Any], rng: np.random.Generator) -> Scores:
    """Each probe's accuracy, that of a uniform guess, and that of guessing the commonest word."""
    scores: Scores = {}
    for name, word_of in PROBES.items():
        words = [word_of(source) for source in sources]
        rows = [row for row in rng.permutation(len(words)) if words[row] is not None]
        figures: tuple[float | None, ...] = (None, None, None)
        if len(rows) >= _FEWEST_SENTENCES:
            classes, labels = np.unique([str(words[row]) for row in rows], return_inverse=True)
            figures = _probe(encodings[rows], labels, len(classes), rng)
        names = (f"probe_{name}", f"probe_{name}_chance", f"probe_{name}_commonest")
        scores.update(zip(names, figures, strict=True))
    return scores


def _probe(
    encodings: NDArray[Any], labels: NDArray[Any], classes: int, rng: np.random.Generator
) -> tuple[float, float, float]:
    """Fit on the first 75% of the rows, stop early on the next 5%, and score on the rest."""
    cuts = [len(labels) * 15 // 20, len(labels) * 16 // 20]
    with_bias = torch.tensor(np.c_[encodings, np.ones(len(labels))], dtype=torch.float32)
    train, held, test = with_bias.tensor_split(cuts)
    train_labels, held_labels, test_labels = torch.tensor(labels).tensor_split(cuts)

    weight = torch.zeros(train.shape[1], classes, requires_grad=True)
    optimiser = torch.optim.Adam([weight], lr=_RATE)
    best, least, best_epoch = weight.detach().clone(), math.inf, 0
    for epoch in range(_MOST_EPOCHS):
        for rows in torch.split(torch.tensor(rng.permutation(len(train))), _BATCH):
            optimiser.zero_grad()
            torch.autograd.backward(cross_entropy(train[rows] @ weight, train_labels[rows]))
            optimiser.step()
        loss = cross_entropy(held @ weight, held_labels).item()
        if loss < least:
            best, least, best_epoch = weight.detach().clone(), loss, epoch
        elif epoch - best_epoch >= _PATIENCE:
            break

    def accuracy(guesses: torch.Tensor) -> float:
        return int((guesses == test_labels).sum()) / len(test)

    return accuracy((test @ best).argmax(1)), 1 / classes, accuracy(train_labels.mode().values)
