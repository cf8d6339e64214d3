"""A language client that keeps documents and applies edits as an editor would."""

import itertools
import json
import re
import subprocess
import sys
import threading
from pathlib import Path
from urllib.parse import unquote, urlparse

CAPABILITIES = {
    "window": {"workDoneProgress": True},
    "workspace": {
        "applyEdit": True,
        "workspaceEdit": {"documentChanges": True, "resourceOperations": ["create"]},
    },
}
PATIENCE = 120


def position(text, offset):
    before = re.split(r"\r\n|\r|\n", text[:offset])
    return {"line": len(before) - 1, "character": len(before[-1].encode("utf-16-le")) // 2}


def offset(text, position):
    starts = [0, *(found.end() for found in re.finditer(r"\r\n|\r|\n", text))]
    start = starts[position["line"]]
    units = text[start : start + position["character"]].encode("utf-16-le")
    return start + len(units[: 2 * position["character"]].decode("utf-16-le"))


class Client:
    def __init__(self, *arguments, settings=None, capabilities=CAPABILITIES):
        command = [sys.executable, "-m", "mmcore", "lsp", *map(str, arguments)]
        self.process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        self.texts, self.versions, self.reports, self.answers = {}, {}, {}, {}
        self.messages, self.progress = [], []
        self._numbers, self._news = itertools.count(1), threading.Condition()
        threading.Thread(target=self._listen, daemon=True).start()
        self.ask("initialize", capabilities=capabilities, initializationOptions=settings)
        self.notify("initialized")

    def close(self):
        """Leave as the protocol says, and return the server's exit status."""
        with self.process:
            try:
                self.wait_for_answer(self.send_request("shutdown", None))
                self._send({"method": "exit"})
                return self.process.wait(PATIENCE)
            finally:
                self.process.kill()

    def send_bytes(self, body):
        with self._news:
            self.process.stdin.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
            self.process.stdin.flush()

    def notify(self, method, **params):
        self._send({"method": method, "params": params})

    def send_request(self, method, params):
        number = next(self._numbers)
        self._send({"id": number, "method": method} | ({"params": params} if params else {}))
        return number

    def ask(self, method, **params):
        return self.wait_for_answer(self.send_request(method, params))

    def wait_for_answer(self, number):
        self.wait_until(lambda: number in self.answers)
        answer = self.answers.pop(number)
        assert "error" not in answer, answer
        return answer["result"]

    def wait_until(self, holds):
        with self._news:
            assert self._news.wait_for(holds, PATIENCE), (self.reports, self.messages)

    def open(self, path, text=None):
        uri = path.as_uri()
        self.texts[uri], self.versions[uri] = text or path.read_bytes().decode(), 0
        item = {"uri": uri, "languageId": "metamath", "version": 0, "text": self.texts[uri]}
        self.notify("textDocument/didOpen", textDocument=item)
        return uri

    def replace(self, uri, old, new):
        text = self.texts[uri]
        start = text.index(old)
        span = {"start": position(text, start), "end": position(text, start + len(old))}
        self.change(uri, span, new, text[:start] + new + text[start + len(old) :])

    def change(self, uri, span, new, text):
        self.texts[uri], self.versions[uri] = text, self.versions[uri] + 1
        self.notify(
            "textDocument/didChange",
            textDocument={"uri": uri, "version": self.versions[uri]},
            contentChanges=[{"range": span, "text": new}],
        )

    def diagnostics(self, uri, until=lambda found: True):
        """The text and the message of each, once those of the latest version pass a test."""

        def found():
            return [(self.quote(uri, it["range"]), it["message"]) for it in self.reports[uri][1]]

        self.wait_until(lambda: self.is_checked(uri) and until(found()))
        return found()

    def is_checked(self, uri):
        return self.reports.get(uri, [None])[0] == self.versions[uri]

    def quote(self, uri, span):
        text = self._text(uri)
        return text[offset(text, span["start"]) : offset(text, span["end"])]

    def ask_at(self, method, uri, marker, **params):
        """Ask about the place in the text where `marker` has a `^`."""
        text = self.texts[uri]
        place = position(text, text.index(marker.replace("^", "")) + marker.index("^"))
        if method == "codeAction":
            params = {"range": {"start": place, "end": place}, "context": {"diagnostics": []}}
        else:
            params["position"] = place
        return self.ask(f"textDocument/{method}", textDocument={"uri": uri}, **params)

    def actions(self, uri, marker):
        return {action["title"]: action for action in self.ask_at("codeAction", uri, marker)}

    def start_action(self, uri, marker, title):
        command = self.actions(uri, marker)[title]["command"]
        params = {"command": command["command"], "arguments": command["arguments"]}
        return self.send_request("workspace/executeCommand", params)

    def act(self, uri, marker, title):
        if edit := self.actions(uri, marker)[title].get("edit"):
            self._apply(edit)
        else:
            self.wait_for_answer(self.start_action(uri, marker, title))

    def _text(self, uri):
        if uri in self.texts:
            return self.texts[uri]
        return Path(unquote(urlparse(uri).path)).read_bytes().decode()

    def _apply(self, edit):
        for change in edit["documentChanges"]:
            if change.get("kind") == "create":
                self.texts[change["uri"]] = ""
                continue
            uri, [each] = change["textDocument"]["uri"], change["edits"]
            assert change["textDocument"].get("version") == self.versions.get(uri)
            old = self._text(uri)
            start, end = (offset(old, each["range"][side]) for side in ("start", "end"))
            self.texts[uri] = old[:start] + each["newText"] + old[end:]
            if uri in self.versions:
                self.change(uri, each["range"], each["newText"], self.texts[uri])

    def _send(self, message):
        self.send_bytes(json.dumps({"jsonrpc": "2.0", **message}).encode())

    def _listen(self):
        while header := self.process.stdout.readline():
            while self.process.stdout.readline().strip():
                pass
            message = json.loads(self.process.stdout.read(int(header.split(b":")[1])))
            with self._news:
                self._take(message, message.get("params"))
                self._news.notify_all()

    def _take(self, message, params):
        match message.get("method"):
            case None:
                self.answers[message["id"]] = message
            case "textDocument/publishDiagnostics":
                self.reports[params["uri"]] = params.get("version"), params["diagnostics"]
            case "window/showMessage":
                self.messages.append(params["message"])
            case "$/progress":
                self.progress.append((params["token"], params["value"]["kind"]))
            case "window/workDoneProgress/create":
                self._send({"id": message["id"], "result": None})
            case "workspace/applyEdit":
                self._apply(params["edit"])
                self._send({"id": message["id"], "result": {"applied": True}})
