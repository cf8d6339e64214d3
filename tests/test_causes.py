"""Why there is no proof, as data: in results, and in their files."""

import json
import re
from pathlib import Path
from typing import get_args

import pytest

import mmcore
from mmcore.proving.cause import CauseKind
from mmcore.proving.results_file import read_results, write_results

ROOT = Path(__file__).parent.parent


@pytest.fixture
def results(logic):
    prover = mmcore.Prover(mmcore.Database(logic))
    statements = ["( ph -> ph )", "F.", "( ph -> A. x ph )"]
    return [prover.prove_statement(statement, passes=50) for statement in statements]


def test_a_result_has_its_cause(results):
    assert [result.cause for result in results] == [
        None,
        mmcore.Cause("passes"),
        mmcore.Cause("needs-disjoint", disjoint=(("ph", "x"),)),
    ]


def test_a_refuted_statement_has_its_counterexample(set_mm):
    result = mmcore.Prover(set_mm).prove_statement("( ph -> ps )", passes=5)
    assert result.cause.kind == "false"
    assert result.reason == f"false {result.cause.counterexample}"


def test_a_results_file_keeps_the_cause_and_may_lack_it(results, tmp_path):
    path = tmp_path / "results.jsonl"
    write_results(path, results, {})
    assert [result for _, result in read_results(path)] == results

    row = json.loads(path.read_text().splitlines()[1])
    del row["cause"]
    path.write_text(json.dumps(row))
    [(_, old)] = read_results(path)
    assert (old.reason, old.cause) == ("out of passes", None)

    path.write_text(json.dumps(row | {"cause": {"kind": "time"}}))
    with pytest.raises(mmcore.Error, match=r"results\.jsonl:1: `cause` lacks a key"):
        list(read_results(path))


def test_the_core_the_package_and_the_manual_know_the_same_kinds():
    source = (ROOT / "rust" / "core" / "src" / "search" / "stop.rs").read_text()
    # Only a state of an environment is unfinished, which the core does not report.
    assert {*re.findall(r'=> "([a-z-]+)"', source), "unfinished"} == set(get_args(CauseKind))
    manual = (ROOT / "docs" / "commands.md").read_text()
    assert [kind for kind in get_args(CauseKind) if f"`{kind}`" not in manual] == []
