"""The extension, in the real editor. Starting that is slow, so one test goes all the way."""

import json
import re
import sys
from zipfile import ZipFile

import pytest
from playwright.sync_api import expect
from vscode import vs_code

# One more definition, which tries to bring markup into the side panel.
MARKUP = '$( $t althtmldef "ch" as "<IMG SRC=x ONERROR=alert(1)>&lt;img&gt;"; $)\n'
SKETCH = """\
theorem turn
  "Turn a conjunction round."
given ps /\\ ch
show ch /\\ ps

have ps
have -. ch
"""
SHEET = "$theorem same\nqed:: |- ( ph -> ph )\n"
# This claims worksheets as yamma's manifest does, and has none of its code.
YAMMA = {
    "name": "yamma",
    "publisher": "stand-in",
    "version": "1.0.0",
    "engines": {"vscode": "*"},
    "contributes": {"languages": [{"id": "yamma", "aliases": ["Yamma"], "extensions": [".mmp"]}]},
}


def script(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(f"#!/bin/sh\n{text}\n")
    path.chmod(0o755)


@pytest.fixture
def project(tmp_path, databases):
    """Its settings name a program of its own, which must never run."""
    folder = tmp_path / "project"
    script(folder / ".vscode" / "mmcore", f"touch {tmp_path / 'ran'}")
    settings = {"mmcore.path": str(folder / ".vscode" / "mmcore"), "mmcore.author": "A. Tester"}
    (folder / ".vscode" / "settings.json").write_text(json.dumps(settings))
    (folder / "nf.mm").write_text((databases / "nf.mm").read_text() + MARKUP)
    (folder / "turn.mms").write_text(SKETCH)
    (folder / "same.mmp").write_text(SHEET)
    yield folder
    assert not (tmp_path / "ran").exists()


@pytest.fixture
def window(needed, tmp_path, project):
    with ZipFile(tmp_path / "yamma.vsix", "w") as archive:
        archive.writestr("extension/package.json", json.dumps(YAMMA))
    programs = needed("code-server"), needed("chromium")
    with vs_code(*programs, tmp_path, project, [tmp_path / "yamma.vsix"]) as window:
        yield window


def test_vs_code_marks_a_false_step_and_saves_the_mended_theorem(window, project, metamath):
    page, keyboard = window.page, window.page.keyboard

    # Nothing starts before the workspace is trusted, and then mmcore is found to be missing.
    window.open("turn.mms")
    window.status.get_by_text("mmcore: the workspace is not trusted").click()
    page.get_by_role("button", name=re.compile("^Trust")).first.click()
    missing = window.notice("The mmcore command was not found")
    expect(missing).to_be_visible()
    script(project.parent / ".local/bin/mmcore", f'exec "{sys.executable}" -m mmcore "$@"')
    missing.get_by_role("button", name="Try again").click()
    window.command("View: Close All Editors")

    # A worksheet stays yamma's, and one key takes its fix.
    window.open("same.mmp")
    expect(window.status).to_contain_text("Yamma")
    window.wait_until(lambda: window.marks() == ["proved"])
    window.line("qed::").click()
    keyboard.press("Alt+Enter")
    expect(window.line("qed::id")).to_be_visible()

    window.open("turn.mms")
    window.wait_until(lambda: window.marks()[1:] == ["proved", "false"])
    expect(window.status).to_contain_text("1 false")
    words = [window.line("have ps").get_by_text(word) for word in ("have", "ps")]
    assert words[0].get_attribute("class") != words[1].get_attribute("class")

    window.line("have -. ch").click()
    window.command("mmcore: Show the Step in Symbols")
    expect(window.panel.locator(".symbols")).to_contain_text("→ ¬ <img>")
    assert window.panel.locator("img").count() == 0

    window.line("have -. ch").click()
    keyboard.press("End")
    keyboard.press("Shift+Home")
    keyboard.type("have ch using ")
    keyboard.press("Control+K")
    keyboard.press("l")
    window.ask("simprd")
    window.choose("simprd")
    expect(window.line("have ch using simprd")).to_be_visible()
    window.wait_until(lambda: window.marks() == ["proved"] * 3)

    keyboard.press("Alt+Enter")
    window.choose("Put the theorem into the database")
    expect(window.notice("turn is proved")).to_be_visible()
    window.command("File: Save All Files")
    database = project / "nf.mm"
    window.wait_until(lambda: b"(Contributed by A. Tester" in database.read_bytes())
    expect(page.locator(".tab.dirty")).to_have_count(0)
    said = metamath(database, "verify proof turn")
    assert "\nturn" in said and "?Error" not in said and "not proved" not in said

    window.command("MCP: List Servers")
    expect(window.choices.filter(has_text="mmcore")).to_be_visible()
