import json
import shutil
import subprocess
import sys
import time

import pytest
import torch
from click.testing import CliRunner

from mmcore import syntax
from mmcore.cli.syntax import app
from mmcore.errors import Error
from mmcore.syntax._folder import Folder

NETWORK = "networks/agreement/gru-attention/0"


@pytest.fixture(scope="module")
def finished(tmp_path_factory, sweep):
    return sweep(tmp_path_factory.mktemp("finished"))


@pytest.fixture
def folder(finished, tmp_path):
    return shutil.copytree(finished, tmp_path / "sweep")


def test_the_commands_sweep_all_twelve_cells_and_report_them(tmp_path, tiny_flags):
    flags = [*tiny_flags, "--seeds=2", "--stack=2", "--jobs=1", "--device=cpu"]
    ran = CliRunner().invoke(
        app, ["run", "--output", str(tmp_path), *flags], catch_exceptions=False
    )
    assert "[24/24] agreement lstm-attention seed 1: test" in ran.output

    shown = CliRunner().invoke(app, ["report", str(tmp_path)], catch_exceptions=False)
    assert (tmp_path / "report/report.md").read_text(encoding="utf-8") in shown.output
    assert "Networks: 24." in shown.output
    assert shown.output.count("\n## ") == 4
    assert "n/a" not in shown.output
    for name in ("figure2.png", "figure3.png"):
        assert (tmp_path / "report" / name).read_bytes().startswith(b"\x89PNG")


def test_a_killed_sweep_resumes_to_the_same_weights(tmp_path, command, sweep, networks):
    killed = tmp_path / "killed"
    flags = ["--output", str(killed), "--seeds=3", "--jobs=2", "--batches=200"]
    with subprocess.Popen([*command, *flags], stderr=subprocess.PIPE) as process:
        while not networks(killed) and process.poll() is None:
            time.sleep(0.01)
        process.kill()
        # The workers hold the pipe too, so this returns only once they have followed.
        assert b"0 of 3 networks are done" in process.communicate()[1]
    assert 0 < len(networks(killed)) < 6

    sweep(killed, {"batches": 200}, seeds=3)
    assert networks(killed) == networks(sweep(tmp_path / "whole", {"batches": 200}, seeds=3))


def test_a_sweep_grows_without_redoing_what_it_has(folder, sweep, networks, capsys):
    before = (folder / f"{NETWORK}.safetensors").stat().st_mtime_ns
    sweep(folder, seeds=2)
    assert "1 of 2 networks are done" in capsys.readouterr().err
    assert len(networks(folder)) == 4
    assert (folder / f"{NETWORK}.safetensors").stat().st_mtime_ns == before


def test_a_sweeps_data_files_serve_as_a_users_own(finished, tmp_path, sweep, networks):
    sweep(tmp_path, tasks=None, data=finished / "data")
    assert networks(tmp_path) == networks(finished)


def test_files_in_another_vocabulary_get_the_measures_that_apply(tmp_path, sweep):
    for suffix in ("train", "test", "gen"):
        (tmp_path / f"mine.{suffix}").write_text("il dort . quest\tdort il donc ? quest\n")
    sweep(tmp_path / "sweep", tasks=None, data=tmp_path)
    [scores] = Folder(tmp_path / "sweep").scores()["mine", "gru-attention"].values()
    assert scores["test_exact"] in (0, 1)
    assert scores["first_word"] is scores["probe_main_auxiliary"] is None
    assert "n/a" in syntax.report(tmp_path / "sweep").read_text(encoding="utf-8")


def test_divergence_is_announced_and_the_network_still_scored(tmp_path, sweep, capsys):
    sweep(tmp_path, {"rate": 1e38})
    assert "seed 0 diverged in window 1" in capsys.readouterr().err
    assert Folder(tmp_path).scores()["agreement", "gru-attention"][0]["test_exact"] == 0


@pytest.mark.parametrize(
    ("changes", "options", "message"),
    [
        ({"size": 0}, {}, "size must be a positive whole number, not 0"),
        ({"rate": float("nan")}, {}, "rate must be a positive number"),
        ({"dropout": 1}, {}, "dropout must be at least 0 and below 1"),
        ({"teacher_forcing": 2}, {}, "teacher forcing must be between 0 and 1"),
        ({"attention": "self"}, {}, "attention must be position or content"),
        ({"data_seed": -1}, {}, "data seed must be"),
        ({}, {"seeds": 0}, "seeds must be at least 1"),
        ({}, {"jobs": 0}, "jobs must be at least 1"),
        ({}, {"device": "tpu"}, "device must be auto, cpu, cuda or mps"),
        ({}, {"architectures": ["transformer"]}, "no architecture 'transformer'"),
        ({}, {"tasks": ["french"]}, "no task 'french'"),
        ({}, {"tasks": ["../up"]}, "cannot name a task"),
        ({}, {"tasks": ["formulas"]}, "needs a Metamath database"),
        ({}, {"database": "set.mm"}, "add --task formulas"),
        ({}, {"data": "nowhere"}, "cannot read .*agreement.train"),
        ({}, {"data": "nowhere", "tasks": None}, "nowhere should be a folder with files"),
    ],
)
def test_a_bad_setting_is_refused_before_anything_is_written(
    tmp_path, sweep, changes, options, message
):
    with pytest.raises(Error, match=message):
        sweep(tmp_path / "sweep", changes, **options)
    assert not (tmp_path / "sweep").exists()


@pytest.mark.skipif(torch.cuda.is_available(), reason="needs a machine without CUDA")
def test_cuda_is_refused_where_there_is_none(tmp_path, sweep):
    with pytest.raises(Error, match="no CUDA device"):
        sweep(tmp_path, device="cuda")


def test_a_folder_keeps_to_its_settings(folder, sweep):
    with pytest.raises(Error, match="whose size is 8, not 16"):
        sweep(folder, {"size": 16})


def test_a_folder_keeps_to_its_data(folder, finished, sweep):
    edited = folder / "data/agreement.test"
    edited.write_text(edited.read_text().replace("yak", "ox"))
    with pytest.raises(Error, match="have changed since the sweep began"):
        sweep(folder)
    with pytest.raises(Error, match="holds other data for the task agreement"):
        sweep(finished, data=folder / "data")


def test_two_sweeps_cannot_share_a_folder(folder, sweep, tiny):
    with Folder(folder).claim(tiny), pytest.raises(Error, match="another sweep is running"):
        sweep(folder)


def test_a_damaged_checkpoint_is_named(folder, sweep):
    (folder / f"{NETWORK}.json").unlink()
    checkpoint = folder / f"{NETWORK}.safetensors"
    checkpoint.write_bytes(checkpoint.read_bytes()[:-10])
    with pytest.raises(Error, match=r"0\.safetensors .* delete it"):
        sweep(folder)


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("sweep.json", "{", "sweep.json is damaged"),
        ("sweep.json", json.dumps({"version": 2}), "format version 2, but this release reads 1"),
        ("sweep.json", json.dumps({"version": 1, "settings": {"size": "x"}}), "is damaged: size"),
        (f"{NETWORK}.json", json.dumps({"version": 1, "scores": {"a": "b"}}), "0.json is damaged"),
    ],
)
def test_a_damaged_record_is_named(folder, name, content, message):
    (folder / name).write_text(content)
    with pytest.raises(Error, match=message):
        syntax.report(folder)


def test_a_folder_without_results_has_no_report(folder):
    (folder / f"{NETWORK}.json").unlink()
    for empty in (folder, folder / "missing"):
        with pytest.raises(Error, match="has no results"):
            syntax.report(empty)
        assert not (empty / "report").exists()


def test_the_command_line_loads_without_the_extras():
    code = "import sys, mmcore.cli.syntax; print(*sys.modules)"
    loaded = subprocess.run(
        [sys.executable, "-c", code], capture_output=True, text=True, check=True
    )
    assert not {"torch", "matplotlib", "scipy", "ray", "threadpoolctl"} & set(loaded.stdout.split())
