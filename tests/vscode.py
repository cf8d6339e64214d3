"""VS Code as code-server runs it, with our extension, driven through Chromium."""

import json
import os
import re
import shutil
import subprocess
import sys
from contextlib import contextmanager, suppress
from pathlib import Path
from urllib.parse import unquote

import psutil
from playwright.sync_api import expect, sync_playwright

BUILD = Path(__file__).parent.parent / "editors" / "vscode" / "build.py"
PATIENCE_MS = 120_000
# The editor's other extensions are slow to start, and some call home whatever its options say.
BUILT_IN = "objective-c", "theme-defaults"
SETTINGS = {
    "editor.minimap.enabled": False,
    "editor.quickSuggestions": {"other": "off"},
    "files.autoSave": "off",
    "mmcore.arguments": ["--threads", "1"],
    "security.workspace.trust.startupPrompt": "never",
    "telemetry.telemetryLevel": "off",
    "workbench.editor.useModal": "off",
    "workbench.secondarySideBar.defaultVisibility": "hidden",
    "workbench.startupEditor": "none",
}


class Window:
    def __init__(self, page):
        self.page, self.status = page, page.locator(".statusbar")
        self.choices = page.locator(".quick-input-list .monaco-list-row")
        self.panel = page.frame_locator("iframe.webview").frame_locator("#active-frame")

    def ask(self, text):
        self.page.locator(".quick-input-box input").fill(text)

    def choose(self, text):
        self.choices.filter(has_text=text).first.click()

    def command(self, title):
        self.page.keyboard.press("F1")
        self.ask(f">{title}")
        self.choose(title)

    def open(self, name):
        self.command("View: Show Explorer")
        self.page.get_by_role("treeitem", name=name).dblclick()
        expect(self.page.locator(".tab.active")).to_contain_text(name)

    def line(self, text):
        return self.page.locator(".editor-instance .view-line").filter(has_text=text)

    def notice(self, text):
        return self.page.locator(".notification-list-item").filter(has_text=text)

    def marks(self):
        """The names of the pictures in the margin, from the top."""
        script = """(marks) => marks
            .sort((a, b) => a.offsetTop - b.offsetTop)
            .map((mark) => getComputedStyle(mark).backgroundImage)"""
        pictures = self.page.locator(".glyph-margin-widgets > div").evaluate_all(script)
        return re.findall(r"(\w+)\.svg", unquote(" ".join(pictures)))

    def wait_until(self, holds):
        for _ in range(PATIENCE_MS // 100):
            if holds():
                return
            self.page.wait_for_timeout(100)
        raise AssertionError(f"it never held; the status bar says {self.status.inner_text()}")


@contextmanager
def vs_code(code_server, chromium, home, project, other_extensions=()):
    """A window on `project`, which is not trusted yet. Of mmcore, it has only the extension."""
    data = home / "data"
    (data / "User").mkdir(parents=True)
    (data / "User" / "settings.json").write_text(json.dumps(SETTINGS))
    kept = {name: value for name, value in os.environ.items() if not name.startswith("XDG_")}
    # The editor finds its own Node.js first, and has no gallery to ask for updates.
    environment = kept | {
        "HOME": str(home),
        "PATH": f"{code_server.parent}:/usr/bin:/bin",
        "EXTENSIONS_GALLERY": "{}",
    }
    command = [code_server, "--user-data-dir", data, "--extensions-dir", home / "extensions"]
    command += ["--disable-telemetry", "--disable-update-check"]
    vsix = subprocess.check_output([sys.executable, BUILD, home], text=True).strip()
    installing = [f"--install-extension={each}" for each in (vsix, *other_extensions)]
    subprocess.run([*command, *installing], env=environment, check=True)

    shipped = code_server.parents[1] / "share/code-server/lib/vscode/extensions"
    for name in BUILT_IN:
        shutil.copytree(shipped / name, home / "built-in" / name)
    command += ["--builtin-extensions-dir", home / "built-in"]
    command += ["--auth=none", "--bind-addr=127.0.0.1:0", "--disable-proxy"]
    with subprocess.Popen(command, env=environment, stdout=subprocess.PIPE, text=True) as server:
        try:
            addresses = (re.search(r"listening on (http://\S+)", line) for line in server.stdout)
            address = next(filter(None, addresses))[1]
            with _page(chromium) as page:
                page.goto(f"{address}?folder={project}")
                page.get_by_role("treeitem").first.wait_for()
                try:
                    yield Window(page)
                finally:
                    page.screenshot(path=home / "last.png")
        finally:
            for process in psutil.Process(server.pid).children(recursive=True):
                with suppress(psutil.NoSuchProcess):
                    process.kill()
            server.kill()


@contextmanager
def _page(chromium):
    # No name resolves, so nothing but the editor on this machine can be reached.
    options = ["--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1", "--no-proxy-server"]
    with (
        sync_playwright() as playwright,
        playwright.chromium.launch(executable_path=chromium, args=options) as browser,
    ):
        page = browser.new_page(viewport={"width": 1100, "height": 520}, locale="en-US")
        page.set_default_timeout(PATIENCE_MS)
        expect.set_options(timeout=PATIENCE_MS)
        yield page
