"""`mmcore mcp`, through the client of the protocol's own SDK."""

import os
import re
import sys
from contextlib import asynccontextmanager
from functools import partial
from importlib.resources import files

import anyio
import psutil
import pytest
from mcp import Client, StdioServerParameters

import mmcore
from mmcore.service.session import Session

pytestmark = pytest.mark.anyio

TURN = r"""theorem turn
  "Turn a conjunction round."
given ps /\ ch
show ch /\ ps
have ps using left
"""
GENERAL = "theorem general\ngiven A. y ps\nshow A. x (ph -> A. y ps)"
SPECIAL = "theorem special\ngiven A. y ch\nshow A. z (ph -> A. y ch) using general"
# It is false, but has no counterexample, so its search never ends.
ENDLESS = "ph -> A. x ph /\\ A. y -. A. x -. ps"


@pytest.fixture
def anyio_backend():
    return "asyncio"


@pytest.fixture(autouse=True)
def no_remembered_steps(tmp_path, monkeypatch):
    """A step that an earlier test has proved would keep that proof."""
    monkeypatch.setenv("MMCORE_CACHE", str(tmp_path / "cache"))


@asynccontextmanager
async def served(path, *options):
    arguments = ["-m", "mmcore", "mcp", str(path), "--threads", "1", *options]
    command = StdioServerParameters(command=sys.executable, args=arguments, env=dict(os.environ))
    async with Client(command) as client:
        yield client


async def ask(client, tool, **arguments):
    result = await client.call_tool(tool, arguments)
    assert not result.is_error, result.content
    return result.structured_content


async def refusal(client, tool, **arguments):
    result = await client.call_tool(tool, arguments)
    assert result.is_error
    return result.content[0].text


async def test_answers_are_short_and_name_what_to_mend(logic):
    async with served(logic) as client:
        assert "obtain" in client.instructions
        names = [tool.name for tool in (await client.list_tools()).tools]
        assert names == ["check", "find", "show", "shorten"]

        answer = await ask(client, "check", sketch=TURN)
        assert answer["proved"] and answer["theorems"][0].keys() == {"label", "proved", "seconds"}
        answer = await ask(client, "check", sketch="ph /\\ ps -> ps", with_proof=True)
        assert answer["proved"] and answer["theorems"][0]["proof"].startswith("(")

        sketch = "given ps\nshow ch\nhave ps /\\ ps\nhave ch"
        answer = await ask(client, "check", sketch=sketch, seconds=0.5)
        [theorem] = answer["theorems"]
        assert not answer["proved"] and not theorem["proved"] and theorem["proved_lines"] == [3]
        assert (4, "open") in [(step["line"], step["status"]) for step in theorem["to_mend"]]

        [theorem] = (await ask(client, "check", sketch=TURN + "have th", seconds=0.5))["theorems"]
        assert theorem["proved"] and [step["step"] for step in theorem["to_mend"]] == ["th"]

        answer = await ask(client, "check", sketch=TURN + "have ps /\\ /\\\n")
        assert not answer["proved"] and [fault["line"] for fault in answer["faults"]] == [6]

        found = await ask(client, "find", query="_ /\\ _ -> _", limit=50)
        assert "swap" in [lemma["label"] for lemma in found["lemmas"]]
        shown = await ask(client, "show", name="rotate")
        assert shown["kind"] == "open theorem"
        assert (await ask(client, "check", sketch=shown["sketch"]))["proved"]


async def test_nothing_counts_as_proved_that_rests_on_an_open_theorem(write, logic_text):
    path = write(logic_text + "wrong $p |- F. $= ? $.\n")
    async with served(path) as client:
        answer = await ask(client, "check", sketch="theorem t\nshow F. using wrong", seconds=0.2)
        assert not answer["proved"] and not answer["theorems"][0]["proved"]
        assert "no lemma or symbol" in await refusal(client, "show", name="t")


async def test_a_bad_call_is_an_answer(logic):
    async with served(logic) as client:
        assert "no lemma or symbol" in await refusal(client, "show", name="nothing")
        assert "cannot read" in await refusal(client, "find", query="_ -> -> _")
        assert "either a query or a goal" in await refusal(client, "find")
        assert "seconds" in await refusal(client, "check", sketch=TURN, seconds=-1)
        assert "sketch" in await refusal(client, "check")
        assert "nothing" in await refusal(client, "shorten", label="nothing")
        assert "save" in await refusal(client, "save", label="turn")
        for text in "", "\0", "theorem", "show \N{SNOWMAN}", "(" * 5000, str(logic):
            answer = await ask(client, "check", sketch=text)
            assert not answer["proved"] and answer["faults"]
        assert (await ask(client, "check", sketch=TURN))["proved"]


async def test_later_sketches_use_earlier_theorems_and_only_save_writes(logic, logic_text):
    async with served(logic, "--write", "--author", "Ada Example") as client:
        assert (await ask(client, "check", sketch="show ps -> ps using general"))["faults"]
        assert (await ask(client, "check", sketch=GENERAL))["proved"]
        answer = await ask(client, "check", sketch=SPECIAL, with_proof=True)
        assert answer["proved"] and " general " in answer["theorems"][0]["proof"]
        assert (await ask(client, "show", name="special"))["is_unsaved"]
        await ask(client, "shorten", label="special", seconds=0.1)

        other = await ask(client, "check", sketch="theorem general\ngiven ps\nshow ps")
        assert "`special` rests on its earlier version" in other["theorems"][0]["note"]
        assert logic.read_text() == logic_text

        # The user edits the file while the server runs.
        logic.write_text(logic_text + "$( Mine. $)\n")
        assert (await ask(client, "save", label="special"))["saved"] == ["general", "special"]
        assert "prove it first" in await refusal(client, "save", label="special")
        assert "is_unsaved" not in await ask(client, "show", name="general")
    database = mmcore.Database(logic)
    assert not database.verify().errors and "$( Mine. $)" in logic.read_text()
    assert {"general", "special"} <= set(database.theorems()) - set(database.open_theorems())
    assert "(Contributed by Ada Example" in database.description("general")


async def test_calls_run_side_by_side_report_progress_and_can_be_cancelled(logic):
    before = set(psutil.Process().children())
    async with served(logic) as client:
        [server] = set(psutil.Process().children()) - before
        is_searching = anyio.Event()

        async def on_progress(progress, total, message):
            is_searching.set()

        async def endless():
            arguments = {"sketch": ENDLESS, "seconds": 600}
            await client.call_tool("check", arguments, progress_callback=on_progress)
            pytest.fail("the search ended")

        async with anyio.create_task_group() as group:
            group.start_soon(endless)
            await is_searching.wait()
            assert (await ask(client, "check", sketch=TURN))["proved"]
            [theorem] = (await ask(client, "check", sketch=ENDLESS, seconds=0.1))["theorems"]
            assert "out of time" in theorem["to_mend"][0]["reason"]
            group.cancel_scope.cancel()

        with anyio.fail_after(120):
            while server.cpu_percent(0.3) > 0:
                await anyio.sleep(0.1)
        assert (await ask(client, "check", sketch=TURN))["proved"]


def test_the_instructions_name_only_what_set_mm_has(set_mm):
    text = files("mmcore.agents").joinpath("instructions.md").read_text()
    [example] = re.findall(r"```text\n(.*?)```", text, re.DOTALL)
    assert mmcore.Prover(set_mm).prove_sketch(text=example, passes=5000).is_proved
    for label in re.findall(r"`(exp[a-z0-9]+)`", text):
        assert set_mm.description(label)


def test_a_kept_theorem_is_usable_although_it_goes_into_a_mathbox(write, logic_text):
    rule = "#*" * 20
    mathboxes = f"mathbox $a |- ( F. -> F. ) $.\n$(\n{rule}\nMathbox for Bo\n{rule}\n$)\n"
    path = write(logic_text + mathboxes + "theirs $a |- ( F. -> ph ) $.\n")
    session = Session(path, 1, mmcore.Prover, "Ada Example")

    def proof(text):
        [result] = session.check(text, 10, lambda: False, lambda _: None).sketch.results
        return result.proof

    assert proof(GENERAL) and " general " in proof(SPECIAL)
    assert session.save("general") == ["general"]
    assert " general " in proof(SPECIAL.replace("special", "again").replace("ch", "th"))
    assert session.save("special") == ["special"]
    assert not mmcore.Database(path).verify().errors


def test_a_proof_that_is_no_better_than_the_stored_one_is_not_called_saved(write, logic_text):
    text = logic_text + "again $a |- ( ph -> ph ) $. same $p |- ( F. -> F. ) $= ( wfal id ) AB $."
    path = write(text)
    session = Session(path, 1, partial(mmcore.Prover, avoid=["id"]))
    sketch = "theorem same\nshow F. -> F."
    assert session.check(sketch, 10, lambda: False, lambda _: None).sketch.is_proved
    with pytest.raises(mmcore.Error, match="keeps its complete proof"):
        session.save("same")
    assert path.read_text() == text
