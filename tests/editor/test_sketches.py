"""The language server on a sketch."""

import pytest

import mmcore
from mmcore.service.documents.sketches import SketchSnapshot
from mmcore.service.documents.text import Text
from mmcore.service.loading import Loaded

SKETCH = r"""theorem turn
  "Turn a conjunction round."   // 🙂
given ps /\ ch
show ch /\ ps

have ps using left
assume th
  have ch
"""


@pytest.fixture
def client(serve, logic):
    return serve("--database", logic, "--time", 0.5, "--author", "A. Author")


def marks(client, uri, count):
    """The first word of each mark, by its text."""
    found = client.diagnostics(uri, lambda found: len(found) == count)
    return {text: message.split()[0].rstrip(",") for text, message in found}


def test_each_step_gets_a_mark(client, write):
    text = "theorem t\ngiven ps\nshow A e. B /\\ ps\nhave ps /\\ ps\nhave A e. B\nhave ps ->\n"
    text += "theorem u\ngiven ch\nshow ch /\\ B e. A\nhave B e. A /\\ ch using t\n"
    uri = client.open(write(text, "t.mms"))
    expected = {
        "": "the formula ends too early",
        r"ps /\ ps": "proved",
        "A e. B": "open",
        r"A e. B /\ ps": "conditional, rests on line 5",
        r"B e. A /\ ch": "conditional, rests on t",
        r"ch /\ B e. A": "conditional, rests on t",
    }

    def is_settled(found):
        return len(found) == 6 and all(message.startswith(expected[at]) for at, message in found)

    client.diagnostics(uri, is_settled)
    assert "Put the theorem into the database" not in client.actions(uri, "^show")


def test_marks_follow_their_steps_through_an_edit(client, write):
    uri = client.open(write(SKETCH, "t.mms"))
    before = marks(client, uri, 3)
    client.replace(uri, "given", "// Lines move.\n\ngiven")
    client.wait_until(lambda: client.is_checked(uri))
    assert marks(client, uri, 3) == before == dict.fromkeys(["ps", "ch", r"ch /\ ps"], "proved")


def test_hover_gives_the_databases_spelling_and_lemmas(client, write):
    uri = client.open(write(SKETCH, "t.mms"))
    step = client.ask_at("hover", uri, "have c^h")["contents"]["value"]
    assert step.startswith(r"|- ( ( ph /\ th ) -> ch )")
    lemma = client.ask_at("hover", uri, "le^ft")["contents"]["value"]
    assert "left  |- ( ph -> ps )" in lemma
    labels = [item["label"] for item in client.ask_at("completion", uri, "using le^ft")]
    assert "left" in labels and "gen" not in labels


def test_a_finished_sketch_goes_into_the_database_and_is_never_edited(client, write, logic):
    uri = client.open(write(SKETCH, "t.mms"))
    marks(client, uri, 3)
    insert, export = "Put the theorem into the database", "Open turn as a worksheet"
    assert set(client.actions(uri, "^show")) == {insert, export}
    client.act(uri, "^show", insert)
    database = mmcore.Database(write(client.texts[logic.as_uri()], "checked.mm"))
    assert database.verify().errors == () and "A. Author" in database._core.comment("turn")
    client.act(uri, "^show", export)
    sheet = logic.with_name("turn.mmp")
    assert "qed::" in (client.texts.get(sheet.as_uri()) or sheet.read_text())
    assert client.texts[uri] == SKETCH


def test_a_presumed_induction_gets_no_mark_if_its_claim_does_without(set_mm, tmp_path):
    text = "theorem mine\ngiven N e. NN, N > 2\nshow N > 1\nassume k e. NN, k > 1\n  have k + 1 > 1"
    loaded = Loaded(set_mm, mmcore.Prover, {})
    sketch = SketchSnapshot(tmp_path / "t.mms", Text.of(text, "utf-8"), loaded)
    attempts = {target: sketch.attempt(target, 1, lambda: False) for target in sketch.targets}
    assert any(attempt.is_refutation for attempt in attempts.values())
    assert {mark.status for mark in sketch.marks(attempts.get)} == {"proved"}
    assert sketch.is_finished(attempts.get)
