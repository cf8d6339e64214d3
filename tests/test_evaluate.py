import json
import signal
import subprocess
import sys
import time

import pytest

import mmcore


def rows(path):
    return [json.loads(line) for line in path.read_text().splitlines()]


@pytest.fixture
def evaluate(databases, tmp_path):
    database = mmcore.Database(databases / "nf.mm")

    def run(**changes):
        settings = {"every": 60, "passes": 20} | changes
        return mmcore.evaluate(database, "valid", tmp_path / "r.jsonl", **settings)

    return run


def test_the_judge_accepts_every_proof_from_blinded_set_mm(cli, judge, set_mm, tmp_path):
    blind, results = tmp_path / "blind.mm", tmp_path / "r.jsonl"
    assert judge("blind", set_mm.path, "valid", blind).returncode == 0
    options = ["--split", "valid", "--every", 80, "--passes", 200]
    assert cli("evaluate", blind, *options, "--results", results).returncode == 0
    verdict = judge("check", set_mm.path, results, "valid", 80)
    assert verdict.returncode == 0, verdict.stdout + verdict.stderr
    assert int(verdict.stdout.split()[0]) >= 0.45 * len(rows(results))
    assert any(row["disjoint"] for row in rows(results))

    # The validation proofs are there to be read now, and make no difference.
    seen = mmcore.evaluate(set_mm, "valid", tmp_path / "seen.jsonl", every=80, passes=200)
    assert {r.label: (r.proof, r.expanded) for r in seen.results} == {
        row["label"]: (row["proof"], row["expanded"]) for row in rows(results)
    }


def test_the_splits_have_their_published_sizes(set_mm):
    sizes = [len(set_mm.theorems(split)) for split in ("train", "valid", "test")]
    assert sizes == [30_258, 3_856, 3_642]


def test_a_run_resumes_after_a_torn_line(evaluate, tmp_path):
    path, whole = tmp_path / "r.jsonl", evaluate()
    lines = path.read_text().splitlines(keepends=True)
    path.write_text("".join(lines[:4]) + lines[4][:30])
    again = evaluate()
    assert path.read_text().startswith("".join(lines[:4]))
    assert len(rows(path)) == len(lines)
    assert [r.proof for r in again.results] == [r.proof for r in whole.results]


def test_a_results_file_that_an_editor_saved_is_continued(evaluate, tmp_path):
    path, whole = tmp_path / "r.jsonl", evaluate()
    path.write_bytes(path.read_text().rstrip().replace("\n", "\r\n\r\n").encode("utf-8-sig"))
    assert evaluate().results == whole.results


@pytest.mark.parametrize("change", [{"every": 61}, {"passes": 21}, {"time": 1.0}])
def test_other_settings_are_refused(evaluate, tmp_path, change):
    evaluate()
    before = (tmp_path / "r.jsonl").read_bytes()
    with pytest.raises(mmcore.Error, match=f"r.jsonl:1: this was made with {next(iter(change))}"):
        evaluate(**change)
    assert (tmp_path / "r.jsonl").read_bytes() == before


@pytest.mark.parametrize("content", ["my notes", '{"label": "a", "proof": null}\n', "[1]\n"])
def test_a_foreign_file_is_left_alone(evaluate, tmp_path, content):
    (tmp_path / "r.jsonl").write_text(content)
    with pytest.raises(mmcore.Error, match=r"r\.jsonl:1: "):
        evaluate()
    assert (tmp_path / "r.jsonl").read_text() == content


def test_the_interval_is_wilsons(evaluate):
    [result, *_] = [r for r in evaluate().results if r.proof is not None]
    failed = mmcore.Result(**vars(result) | {"proof": None})
    evaluation = mmcore.Evaluation((result,) * 60 + (failed,) * 40, 0.0)
    assert evaluation.interval == pytest.approx((0.5020, 0.6906), abs=1e-4)


def test_ctrl_c_keeps_every_finished_theorem(databases, tmp_path):
    results = tmp_path / "r.jsonl"
    command = [sys.executable, "-m", "mmcore", "evaluate", databases / "iset.mm"]
    command += ["--split", "valid", "--time", "3600", "--results", results]
    process = subprocess.Popen(
        command,
        stderr=subprocess.PIPE,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )
    while not (results.exists() and results.read_text().count("\n") >= 3):
        assert process.poll() is None
        time.sleep(0.05)
    process.send_signal(signal.SIGINT)
    assert b"Traceback" not in process.communicate()[1]
    assert process.returncode == 130
    # A search that was cut short is not a result.
    assert len(rows(results)) >= 3 and all(row["proof"] for row in rows(results))


def test_a_second_run_on_one_results_file_is_refused(evaluate):
    refusals = []

    def start_another(*_):
        with pytest.raises(mmcore.Error, match="another") as refusal:
            evaluate()
        refusals.append(refusal)

    assert evaluate(every=300, progress=start_another).results and refusals


def test_a_file_that_two_runs_wrote_at_once_is_continued(evaluate, tmp_path):
    path, whole = tmp_path / "r.jsonl", evaluate()
    lines = path.read_text().splitlines(keepends=True)
    path.write_text("".join(2 * line for line in lines[:4]))
    with pytest.warns(UserWarning, match="repeats a theorem in 4 rows"):
        assert [r.proof for r in evaluate().results] == [r.proof for r in whole.results]
    assert len(rows(path)) == len(lines)


def test_the_default_model_keeps_its_strength(set_mm, tmp_path):
    """The search repeats exactly in passes, and proves 211 of these."""
    evaluation = mmcore.evaluate(set_mm, "valid", tmp_path / "r.jsonl", every=10, passes=60)
    assert evaluation.proved >= 205
    assert len({result.settings_digest for result in evaluation.results} - {""}) == 1
