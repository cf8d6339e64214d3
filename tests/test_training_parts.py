"""What every trainer shares: checkpoints, prefetching and the progress bar."""

import threading

import numpy as np
import pytest
import safetensors.numpy
import torch

import mmcore
from mmcore.support.progress import Bar
from mmcore.training.checkpoint import CheckpointFile
from mmcore.training.prefetch import prefetch


def test_a_checkpoint_gives_back_tensors_and_state(tmp_path):
    file = CheckpointFile(tmp_path / "c", "test", 1, {"sizes": (1, 2)})
    assert not file.exists()
    file.save({"best.w": torch.ones(2, requires_grad=True), "losses": np.arange(3.0)}, {"at": 4})
    with file.load() as saved:
        assert saved.state == {"at": 4}
        assert saved.tensors["losses"].tolist() == [0, 1, 2]
        assert {name: t.tolist() for name, t in saved.under("best.").items()} == {"w": [1, 1]}


@pytest.mark.parametrize(
    ("reader", "message"),
    [
        (("test", 1, {"seed": 1}), "made with seed 0, not 1"),
        (("test", 2, {"seed": 0}), "format version 1; this release reads 2"),
        (("other", 1, {"seed": 0}), "not in the format other"),
        (("test", 1, {"seed": 0}), "damaged: KeyError"),
    ],
)
def test_a_checkpoint_of_another_run_is_refused(tmp_path, reader, message):
    CheckpointFile(tmp_path / "c", "test", 1, {"seed": 0}).save({"w": np.ones(2)})
    file = CheckpointFile(tmp_path / "c", *reader)
    with pytest.raises(mmcore.Error, match=message), file.load() as saved:
        saved.tensors["missing"]


def test_a_bare_checkpoint_is_read_only_where_that_is_asked_for(tmp_path):
    path = tmp_path / "c"
    safetensors.numpy.save_file({"w": np.ones(2)}, path, {"version": "1"})
    with CheckpointFile(path, "test", 1, accepts_bare=True).load() as saved:
        assert saved.tensors["w"].tolist() == [1, 1]
    with pytest.raises(mmcore.Error, match="format"), CheckpointFile(path, "test", 1).load():
        pass


@pytest.mark.parametrize("threads", [0, 1, 3])
def test_prefetching_keeps_the_order(threads):
    assert list(prefetch(str, range(20), threads=threads, ahead=4)) == [*map(str, range(20))]


def test_prefetching_stays_close_and_ends_with_its_caller():
    prepared, before = [], set(threading.enumerate())
    batches = prefetch(prepared.append, range(1000), threads=2, ahead=4)
    next(batches)
    batches.close()
    assert 1 <= len(prepared) <= 5
    assert set(threading.enumerate()) <= before


def test_a_line_beside_the_bar_stays_as_it_was_written(capsys):
    line = "[1/2] [bold]task :smile: " + "long " * 40 + "end"
    with Bar("Windows") as bar:
        bar.say(line)
    assert capsys.readouterr().err == line + "\n"
