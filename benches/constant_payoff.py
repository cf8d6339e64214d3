"""Evaluates Holophrasm with a constant in place of its payoff network.

Usage: constant_payoff.py BLINDED SPLIT EVERY SECONDS RESULTS. Compare it with `mmcore evaluate`.
"""

import sys

import numpy as np

import mmcore
from mmcore.models.holophrasm.guide import NetworkGuide
from mmcore.models.holophrasm.inference import FrozenNetworks
from mmcore.models.holophrasm.model import load_holophrasm
from mmcore.models.policy import find_model
from mmcore.support.arrays import Floats
from mmcore.support.devices import single_threaded

# The share of the payoff network's examples that are positive.
PAYOFF = 0.4


class ConstantPayoff(NetworkGuide):
    def payoffs(self, goals: mmcore.Goals) -> Floats:
        return np.full(len(goals), PAYOFF, np.float32)


@single_threaded()
def main(path: str, split: str, every: str, seconds: str, results: str) -> None:
    database = mmcore.Database(path, threads=1)
    networks = FrozenNetworks(load_holophrasm(find_model("holophrasm"))[0])
    guide = ConstantPayoff.of(networks, database)
    found = mmcore.evaluate(
        database, split, results, every=int(every), time=float(seconds), model=guide
    )
    print(f"{found.rate:.1%} proved")


if __name__ == "__main__":
    if len(sys.argv) != 6:
        sys.exit(__doc__)
    main(*sys.argv[1:])
