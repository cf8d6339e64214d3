"""Training, stored weights, and the agreement of PyTorch with the core."""

import errno
import io
import shutil
from functools import partial

import numpy as np
import pytest
import torch
from safetensors.numpy import load_file, save_file

import mmcore
from mmcore import _core
from mmcore.models import policy
from mmcore.models.networks.critic import Critic
from mmcore.models.networks.policy import LemmaPolicy, LemmaSizes
from mmcore.models.weights import CLAUSES, LEMMAS
from mmcore.support.devices import single_threaded
from mmcore.support.tensors import write_tensors
from mmcore.training.lemmas.batches import LemmaBatches
from mmcore.training.lemmas.cache import Cache
from mmcore.training.lemmas.trainer import LemmaRecipe, LemmaTrainer


@pytest.fixture(scope="module")
def hol(databases):
    return mmcore.Database(databases / "hol.mm")


def test_the_core_scores_as_pytorch_does_with_the_shipped_weights(databases):
    database, sizes = mmcore.Database(databases / "iset.mm"), LemmaSizes()
    batches, weights = LemmaBatches(database, sizes.rows), LEMMAS.read(policy.SHIPPED / "default")
    stored = weights.floats()
    _, here, there = np.intersect1d(batches.keys, weights.rule_keys, return_indices=True)
    rules = np.zeros((len(batches.keys), sizes.rule_width))
    rules[here] = stored["rules"][there]
    assert 0 < len(here) < len(rules)
    model = LemmaPolicy(len(rules), sizes).eval()
    stored = {name: value for name, value in stored.items() if not name.startswith("critic.")}
    model.load_state_dict({k: torch.tensor(v) for k, v in (stored | {"rules": rules}).items()})
    network = policy.native_network(LEMMAS.read(policy.SHIPPED / "default"))
    for label in database.theorems()[100::400]:
        native = batches.library.decisions(label, sizes.rows, 8, 0, network)["scores"]
        batch = batches.of(label, 8, 0)
        applies = batch.ways.isfinite().ravel()
        scores = model(batch).detach().ravel()[applies]
        assert scores.std() > 0.1
        np.testing.assert_allclose(native[applies], scores, atol=0.03)  # fixed point


@pytest.mark.parametrize("file", [LEMMAS, CLAUSES], ids=["lemmas", "clauses"])
def test_the_core_corrects_costs_as_pytorch_does_with_the_shipped_weights(databases, file):
    database, weights = mmcore.Database(databases / "nf.mm"), file.read(policy.SHIPPED / "default")
    stored = weights.floats()
    critic = Critic(len(stored["critic.hidden"]))
    critic.load_state_dict({k: torch.tensor(stored[f"critic.{k}"]) for k in critic.state_dict()})
    library = _core.Library(database._core, None, database.theorems("train"), 2, file is CLAUSES)
    clauses = weights if file is CLAUSES else None
    network = policy.native_network(LEMMAS.read(policy.SHIPPED / "default"), clauses)
    examples = [
        library.critic_examples(label, network, 8, 0) for label in database.theorems()[100::300]
    ]
    inputs, odds, costs = (
        torch.tensor(np.concatenate([each[name] for each in examples]))
        for name in ("inputs", "log_odds", "costs")
    )
    corrected = critic(inputs.view(len(odds), -1), odds).detach()
    assert (corrected - odds).std() > 0.1
    np.testing.assert_allclose(costs, torch.nn.functional.softplus(-corrected), atol=2e-3)


def test_a_trained_critic_lowers_the_loss_on_proofs_that_it_has_not_seen(databases, tmp_path):
    database = mmcore.Database(databases / "nf.mm")
    recipe = LemmaRecipe(epochs=1, seed=0, decisions=16)
    with single_threaded():
        LemmaTrainer(database, tmp_path, recipe).run(lambda *_: None, print)
    library, network = (
        LemmaBatches(database, 64).library,
        policy.native_network(LEMMAS.read(tmp_path)),
    )
    examples = [
        library.critic_examples(label, network, 32, 0) for label in database.theorems("valid")
    ]
    odds, costs, taken, weights = (
        np.concatenate([each[name] for each in examples]).astype(float)
        for name in ("log_odds", "costs", "taken", "weights")
    )

    def loss(odds):
        return weights @ np.logaddexp(0, (1 - 2 * taken) * odds)

    assert loss(-np.log(np.expm1(costs))) < 0.99 * loss(odds)


@pytest.mark.parametrize("room", [0, 150, 10_000])
def test_the_cache_gives_what_was_made_however_full_the_disk(room):
    class Disk(io.BytesIO):
        def write(self, content):
            if self.tell() >= room:
                raise OSError(errno.ENOSPC, "no space")
            return super().write(content[: room - self.tell()])

    disk, made = Disk(), []
    cache = Cache(disk)

    def make(number):
        made.append(number)
        return {"a": np.full(3, number)}

    for number in [1, 2, 3] * 2:
        assert list(cache.get(number, partial(make, number))["a"]) == [number] * 3
    assert (made[3:], bool(disk.getvalue())) == (([], True) if room > 150 else ([1, 2, 3], False))


def test_training_lowers_the_cost_and_its_model_proves(cli, hol, tmp_path):
    done = cli("train", hol.path, "--output", tmp_path / "model", "--epochs", 3)
    costs = [float(line.split()[2]) for line in done.stdout.splitlines()[:3]]
    assert done.returncode == 0 and costs[0] > costs[1] > costs[2]
    results = mmcore.Prover(hol, tmp_path / "model").prove(hol.theorems("valid"), passes=50)
    assert sum(result.proof is not None for result in results) > len(results) / 3


def test_a_resumed_run_equals_a_whole_one(hol, tmp_path, monkeypatch):
    monkeypatch.setattr("mmcore.training.lemmas.trainer.LemmaTrainer.checkpoint_every", 70)
    whole = mmcore.train(hol, tmp_path / "whole", epochs=2)

    def kill(done, total):
        if done == total - 3:
            raise SystemExit

    with pytest.raises(SystemExit):
        mmcore.train(hol, tmp_path / "cut", epochs=2, progress=kill)
    with pytest.raises(mmcore.Error, match="made with seed 0, not 1"):
        mmcore.train(hol, tmp_path / "cut", epochs=2, seed=1)
    seen = []
    assert (
        mmcore.train(hol, tmp_path / "cut", epochs=2, progress=lambda n, _: seen.append(n)) == whole
    )
    assert len(seen) < 70
    assert (
        policy.load_model(tmp_path / "cut").digest == policy.load_model(tmp_path / "whole").digest
    )


def test_training_refuses_what_it_cannot_use(hol, logic, tmp_path):
    with pytest.raises(mmcore.Error, match="no complete proof"):
        mmcore.train(mmcore.demo(), tmp_path / "model")
    with pytest.raises(mmcore.Error, match="cannot make the folder"):
        mmcore.train(hol, logic / "model")
    shutil.copytree(policy.SHIPPED / "default", tmp_path / "model")
    with pytest.raises(mmcore.Error, match="already holds a model"):
        mmcore.train(hol, tmp_path / "model")


def truncate(path):
    path.write_bytes(path.read_bytes()[:100_000])


def flip(path):
    content = bytearray(path.read_bytes())
    content[-1000] ^= 1
    path.write_bytes(content)


def rewrite(version=LEMMAS.version, **changes):
    return lambda path: write_tensors(path, load_file(path) | changes, LEMMAS.format, version, {})


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (truncate, "damaged"),
        (flip, "do not match its checksum"),
        (lambda path: save_file({"a": np.zeros(1)}, path), "not in the format"),
        (rewrite(version=99), "format version 99"),
        (rewrite(output_bias=np.zeros(3, np.float16)), "`output_bias` has a shape"),
        (rewrite(hypothesis=np.full(64, np.inf, np.float16)), "not finite"),
        (rewrite(rules=np.zeros((1, 64), np.float16)), "`rules` is not in fixed point"),
        (rewrite(version=1, rules=np.full((1, 64), np.inf, np.float16)), "not finite"),
    ],
)
def test_damaged_weights_are_named(tmp_path, damage, cause):
    shutil.copytree(policy.SHIPPED / "default", tmp_path / "model")
    damage(tmp_path / "model" / LEMMAS.name)
    with pytest.raises(mmcore.ModelError, match=f"policy.safetensors .*{cause}"):
        mmcore.Prover(mmcore.demo(), tmp_path / "model")
