// One run of `mmcore lsp`: it is told of each edit, and its own requests are answered.
"use strict";

const { spawn } = require("node:child_process");
const vscode = require("vscode");
const { Connection } = require("./connection");
const { about, fromRange, toDiagnostic, toNotice, toRange } = require("./convert");
const { namedDatabase, setting, workingFolder, workspaceFolder } = require("./settings");

// Files are told by their names, since another extension may have given them its own language.
const SERVED = [{ scheme: "file", pattern: "**/*.{mm,mmp,mms}" }];

const CAPABILITIES = {
  window: { workDoneProgress: true, showDocument: { support: true } },
  workspace: {
    applyEdit: true,
    workspaceEdit: { documentChanges: true, resourceOperations: ["create"] },
  },
};

function isServed(document) {
  return vscode.languages.match(SERVED, document) > 0 && document.languageId !== "objective-cpp";
}

class Client {
  #process;
  #connection;
  #ready;
  #isStopped = false;
  /** By URI, the documents that the server has been given. */
  #open = new Map();
  /** By token, the function that ends a progress bar. */
  #bars = new Map();
  #diagnostics = vscode.languages.createDiagnosticCollection("mmcore");
  #listeners = [];

  /** `onNews` is called whenever a document's marks may have changed. */
  constructor(program, log, { onNews, onCrash }) {
    const options = { cwd: workingFolder(), windowsHide: true };
    this.#process = spawn(program, ["lsp", ...setting("arguments")], options);
    let lastWords = "";
    this.#process.stderr.setEncoding("utf8").on("data", (text) => {
      log.append(text);
      lastWords = text.trim().split("\n").at(-1) || lastWords;
    });
    this.#process.on("error", (error) => (lastWords = error.message));
    this.#process.on("close", (status, signal) => {
      if (!this.#isStopped) onCrash(lastWords || `it ended with ${signal ?? status}`);
    });
    this.#connection = new Connection(this.#process.stdout, this.#process.stdin, {
      "textDocument/publishDiagnostics": ({ uri, diagnostics }) => {
        if (this.#isStopped) return;
        this.#diagnostics.set(vscode.Uri.parse(uri), diagnostics.map(toDiagnostic));
        onNews();
      },
      "window/showMessage": showMessage,
      "window/showDocument": showDocument,
      "window/workDoneProgress/create": () => null,
      "$/progress": (params) => this.#showProgress(params),
      "workspace/applyEdit": ({ edit }) => this.applyEdit(edit),
    });
    this.#ready = this.#initialize();
  }

  async request(method, params, token) {
    await this.#ready;
    return this.#connection.request(method, params, token);
  }

  /** An edit is made only to the very text that it was worked out for. */
  async applyEdit({ documentChanges }) {
    const edit = new vscode.WorkspaceEdit();
    for (const change of documentChanges) {
      if (change.kind === "create") {
        edit.createFile(vscode.Uri.parse(change.uri));
        continue;
      }
      const uri = vscode.Uri.parse(change.textDocument.uri);
      if (this.#hasChanged(uri, change.textDocument.version)) {
        const name = vscode.workspace.asRelativePath(uri);
        return { applied: false, failureReason: `${name} has changed; save it, and try again` };
      }
      for (const { range, newText } of change.edits) edit.replace(uri, toRange(range), newText);
    }
    return { applied: await vscode.workspace.applyEdit(edit) };
  }

  /** The server has nothing to save. */
  stop() {
    this.#isStopped = true;
    for (const each of [...this.#listeners, this.#diagnostics]) each.dispose();
    for (const end of this.#bars.values()) end();
    this.#process.stdin.end();
    this.#process.kill();
  }

  async #initialize() {
    await this.#connection.request("initialize", {
      processId: process.pid,
      rootUri: workspaceFolder()?.toString() ?? null,
      capabilities: CAPABILITIES,
      initializationOptions: { database: namedDatabase(), author: setting("author") || undefined },
    });
    if (this.#isStopped) return;
    this.#connection.notify("initialized", {});
    for (const document of vscode.workspace.textDocuments) this.#didOpen(document);
    this.#listeners.push(
      vscode.workspace.onDidOpenTextDocument((document) => this.#didOpen(document)),
      vscode.workspace.onDidChangeTextDocument((event) => this.#didChange(event)),
      vscode.workspace.onDidCloseTextDocument((document) => this.#didClose(document)),
    );
  }

  #didOpen(document) {
    if (!isServed(document)) return;
    const { languageId, version } = document;
    const textDocument = { uri: document.uri.toString(), languageId, version };
    this.#open.set(textDocument.uri, document);
    this.#connection.notify("textDocument/didOpen", {
      textDocument: { ...textDocument, text: document.getText() },
    });
  }

  #didChange({ document, contentChanges }) {
    const uri = document.uri.toString();
    if (!this.#open.has(uri) || contentChanges.length === 0) return;
    this.#connection.notify("textDocument/didChange", {
      textDocument: { uri, version: document.version },
      contentChanges: contentChanges.map(({ range, text }) => ({ range: fromRange(range), text })),
    });
  }

  #didClose(document) {
    if (this.#open.delete(document.uri.toString())) {
      this.#connection.notify("textDocument/didClose", about(document));
    }
  }

  /** An edit without a version is for the file on disk. */
  #hasChanged(uri, version) {
    if (typeof version === "number") return this.#open.get(uri.toString())?.version !== version;
    // The editor shows an extension no document of over 50 MB, but it does show its tab.
    const tabs = vscode.window.tabGroups.all.flatMap((group) => group.tabs);
    return tabs.some((tab) => tab.isDirty && tab.input?.uri?.toString() === uri.toString());
  }

  #showProgress({ token, value }) {
    if (value.kind === "end") {
      this.#bars.get(token)?.();
      this.#bars.delete(token);
    } else if (value.kind === "begin") {
      const ended = new Promise((resolve) => this.#bars.set(token, resolve));
      const location = vscode.ProgressLocation.Notification;
      const options = { location, title: toNotice(value.title), cancellable: true };
      vscode.window.withProgress(options, (_, cancellation) => {
        cancellation.onCancellationRequested(() => {
          this.#connection.notify("window/workDoneProgress/cancel", { token });
        });
        return ended;
      });
    }
  }
}

function showMessage({ type, message }) {
  const { showErrorMessage, showWarningMessage, showInformationMessage } = vscode.window;
  const show = { 1: showErrorMessage, 2: showWarningMessage }[type] ?? showInformationMessage;
  show(toNotice(message));
}

async function showDocument({ uri }) {
  await vscode.window.showTextDocument(vscode.Uri.parse(uri));
  return { success: true };
}

module.exports = { Client, SERVED, isServed };
