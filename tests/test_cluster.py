import json
import subprocess
import sys
import time
from dataclasses import replace

import pytest

import mmcore
from mmcore.evaluation.node import Assignment, NodeProver
from mmcore.models.budget import Budget
from mmcore.models.kinds import open_model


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
    model, budget = open_model("default"), Budget.of(None, 50)
    assignment = Assignment.of(mmcore.Database(paths[1]), model, ["rotate"], budget)
    for path in paths:
        path.unlink()
    node = NodeProver()
    node.load(assignment)
    assert node.prove("rotate").proof is not None
    with pytest.raises(mmcore.Error, match="a node has mmcore"):
        node.load(replace(assignment, version="0.0.0"))


HOLDER = """
import ray, sys
ray.init()
actor = ray.remote(num_cpus=1)(type("Other", (), {"ready": lambda self: 1})).remote()
print("holding", ray.get(actor.ready.remote()), flush=True)
sys.stdin.read()
"""


def evaluation(propositional, tmp_path):
    command = [sys.executable, "-m", "mmcore", "evaluate", propositional, "--split", "valid"]
    return [*command, "--passes", "50", "--results", tmp_path / "r.jsonl", "--ray"]


@pytest.mark.parametrize("cluster", [2], indirect=True)
def test_a_shared_cluster_lends_the_cores_that_are_free(cluster, propositional, tmp_path):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen(
        [sys.executable, "-c", HOLDER], env=cluster.environment, **pipes
    ) as other:
        assert any(line.startswith("holding") for line in other.stdout)
        command = evaluation(propositional, tmp_path)
        subprocess.run(command, env=cluster.environment, check=True, timeout=180)
    assert count(tmp_path / "r.jsonl") == 2


@pytest.mark.parametrize("cluster", [0], indirect=True)
def test_a_cluster_without_workers_is_waited_for(cluster, propositional, tmp_path):
    command = evaluation(propositional, tmp_path)
    with subprocess.Popen(
        command, env=cluster.environment, stderr=subprocess.PIPE, text=True
    ) as run:
        assert any("waiting for one" in line for line in run.stderr)
        cluster.add_node()
        assert run.wait(180) == 0
    assert count(tmp_path / "r.jsonl") == 2


def test_a_client_address_names_the_package_that_it_needs(propositional, tmp_path, monkeypatch):
    monkeypatch.setattr("mmcore.support.ray.find_spec", lambda _: None)
    database = mmcore.Database(propositional)
    with pytest.raises(mmcore.Error, match=r"ray\[client\]"):
        mmcore.evaluate(database, "valid", tmp_path / "r.jsonl", ray="ray://127.0.0.1:1")
