import json
import subprocess
import sys
import time
from dataclasses import replace

import pytest

import mmcore
from mmcore import _cluster, _model
from mmcore.models.budget import Budget


def count(path):
    return path.read_text().count("\n") if path.exists() else 0


def test_a_cluster_outlives_kills_and_equals_a_local_run(cluster, databases, tmp_path):
    results, database = tmp_path / "r.jsonl", mmcore.Database(databases / "ql.mm")
    command = [sys.executable, "-m", "mmcore", "evaluate", database.path, "--split", "valid"]
    command += ["--passes", "300", "--results", results, "--ray"]

    def wait_for(driver, more):
        wanted, deadline = count(results) + more, time.monotonic() + 180
        while count(results) < wanted and driver.poll() is None:
            assert time.monotonic() < deadline
            time.sleep(0.01)
        assert not driver.poll()

    def start(*address):
        cluster.add_node()
        return subprocess.Popen([*command, *address], env=cluster.environment)

    driver = start()
    try:
        wait_for(driver, 15)
        cluster.kill_latest_node()
        wait_for(driver, 5)
        driver.kill()
        driver.wait()
        # This driver must finish, so it has to hand out again what the dead node held.
        driver = start(cluster.address)
        wait_for(driver, 15)
        cluster.kill_latest_node()
        assert driver.wait(300) == 0
    finally:
        driver.kill()

    labels = [json.loads(line)["label"] for line in results.read_text().splitlines()]
    assert sorted(labels) == sorted(database.theorems("valid"))
    spread, local = (
        [replace(r, seconds=0) for r in mmcore.evaluate(database, "valid", to, passes=300).results]
        for to in (results, tmp_path / "local.jsonl")
    )
    assert spread == local


def test_a_node_needs_none_of_the_drivers_files(write, logic_text, tmp_path):
    (tmp_path / "mine").mkdir()
    paths = [write(logic_text, "logic.mm"), write("$[ ../logic.mm $]", "mine/root.mm")]
    weights, budget = _model.load_model("default").path, Budget.of(None, 50)
    job = _cluster.Job.of(mmcore.Database(paths[1]), weights, ["rotate"], budget)
    for path in paths:
        path.unlink()
    node = _cluster.NodeProver()
    node.load(job)
    assert node.prove("rotate").proof is not None
    with pytest.raises(mmcore.Error, match="a node has mmcore"):
        node.load(replace(job, version="0.0.0"))
