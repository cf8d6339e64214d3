"""Times the language server on set.mm, through its protocol.

Usage: editor.py DB. It needs `tests` on PYTHONPATH, for the client.
"""

import statistics
import sys
import tempfile
import time
from pathlib import Path

import psutil
from lsp_client import Client, position

import mmcore

STEPS = 200
EDITS = 1000


def delays(client: Client, uri: str, at: int, count: int) -> list[float]:
    """The seconds from each of some edits, which type a space and take it back, to diagnostics."""
    text, found = client.texts[uri], []
    start, end = position(text, at), position(text, at + 1)
    for number in range(count):
        span, new = (
            ({"start": start, "end": end}, "")
            if number % 2
            else ({"start": start, "end": start}, " ")
        )
        began = time.perf_counter()
        client.change(uri, span, new, text)
        client.wait_until(lambda: client.is_checked(uri))
        found.append(time.perf_counter() - began)
    return found


def report(what: str, seconds: list[float]) -> None:
    median, most = 1000 * statistics.median(seconds), 1000 * max(seconds)
    print(f"{what}: median {median:.0f} ms, at most {most:.0f} ms")


def main(path: str) -> None:
    database, client = mmcore.Database(path), Client("--database", path, "--time", 3600)
    label = next(
        each for each in reversed(database.theorems()) if len(database.steps(each).labels) == STEPS
    )
    whole = client.open(Path(path).absolute())
    client.diagnostics(whole)
    report(
        "An edit to set.mm", delays(client, whole, client.texts[whole].index(f" {label} $p"), 10)
    )
    client.act(whole, f" ^{label} $p", f"Open {label} as a worksheet")
    client.notify("textDocument/didClose", textDocument={"uri": whole})

    # It becomes a new theorem, with one step that keeps a search running.
    [text] = [text for uri, text in client.texts.items() if uri.endswith(".mmp")]
    text = text.replace(label, "benchmark").replace("\nqed", "\nopen:: |- ( 2 ^ N ) e. Prime\nqed")
    pairs = "".join(f"$d {' '.join(group)}\n" for group in database._core.disjoint_groups(label))
    text = text.replace("\n$)", f"\n{pairs}$)")
    with tempfile.TemporaryDirectory() as folder:
        sheet, server = (
            client.open(Path(folder, "benchmark.mmp"), text),
            psutil.Process(client.process.pid),
        )
        assert client.diagnostics(sheet) == []
        time.sleep(10)
        print(f"A search keeps {server.cpu_percent(1) / 100:.1f} cores busy")
        at = text.index("\nqed") + 1 + text[text.index("\nqed") + 1 :].index(" ")
        report("An edit during a search", delays(client, sheet, at, 50))
        began = time.perf_counter()
        client.ask_at("hover", sheet, "e. ^Prime\nqed")
        print(f"A hover during a search: {1000 * (time.perf_counter() - began):.0f} ms")
        client.replace(sheet, "open:: |- ( 2 ^ N ) e. Prime\n", "")
        at = client.texts[sheet].index("|-")
        delays(client, sheet, at, 100)
        before = server.memory_info().rss
        report(f"{EDITS:,} edits to {STEPS} steps", delays(client, sheet, at, EDITS))
        print(f"Memory: {before >> 20} MB before them, {server.memory_info().rss >> 20} MB after")
    client.close()


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    main(sys.argv[1])
