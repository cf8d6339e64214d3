// The mark beside each step, and their count in the status bar.
"use strict";

const vscode = require("vscode");
const { isServed } = require("./client");
const { about } = require("./convert");

const KINDS = ["proved", "conditional", "open", "false", "wrong"];
// A search that finds nothing sends no news, so its end is seen by asking this often.
const ASK_EVERY_MS = 500;

class Marks {
  #types;
  #status = vscode.window.createStatusBarItem("marks", vscode.StatusBarAlignment.Left);
  #timer;
  #round = 0;
  /** The database of the document that was shown last. */
  database;

  constructor(extensionUri) {
    this.#status.name = "mmcore";
    this.#types = KINDS.map((kind) => {
      const gutterIconPath = vscode.Uri.joinPath(extensionUri, "icons", `${kind}.svg`);
      return vscode.window.createTextEditorDecorationType({ gutterIconPath });
    });
  }

  /** Asks the server for the marks of all that is in sight. */
  async refresh(client) {
    const round = this.#nextRound();
    const editors = vscode.window.visibleTextEditors.filter(({ document }) => isServed(document));
    const active = editors.find((editor) => editor === vscode.window.activeTextEditor);
    if (!active) this.#status.hide();
    // A quick answer comes before this, so that the status bar does not flicker at each key.
    else this.#timer = setTimeout(() => this.#say("$(sync~spin) mmcore: checking"), 300);

    const versions = editors.map(({ document }) => document.version);
    const asked = editors.map(({ document }) => client.request("mmcore/marks", about(document)));
    const answers = await Promise.all(asked);
    if (round !== this.#round) return;
    clearTimeout(this.#timer);
    editors.forEach((editor, at) => {
      // After an edit the lines may be others, and news of that edit is on its way.
      if (editor.document.version !== versions[at]) return;
      this.#decorate(editor, answers[at]?.marks ?? []);
      if (editor === active) this.#count(answers[at]);
    });
    if (answers.some((answer) => answer?.isSearching)) {
      this.#timer = setTimeout(() => this.refresh(client), ASK_EVERY_MS);
    }
  }

  /** Takes all marks away, and says why there is no server. A click runs `command`. */
  clear(reason, command) {
    this.#nextRound();
    for (const editor of vscode.window.visibleTextEditors) this.#decorate(editor, []);
    const editor = vscode.window.activeTextEditor;
    if (editor && isServed(editor.document)) this.#say(`$(warning) mmcore: ${reason}`, command);
    else this.#status.hide();
  }

  dispose() {
    this.#nextRound();
    for (const each of [this.#status, ...this.#types]) each.dispose();
  }

  /** Outdates every answer that is still awaited. */
  #nextRound() {
    clearTimeout(this.#timer);
    return ++this.#round;
  }

  #decorate(editor, marks) {
    this.#types.forEach((type, at) => {
      const marked = marks.filter(({ mark }) => mark === KINDS[at]);
      editor.setDecorations(type, marked.map(({ line }) => new vscode.Range(line, 0, line, 0)));
    });
  }

  #count(answer) {
    if (!answer) {
      this.#say("$(warning) mmcore: choose a database", "mmcore.chooseDatabase");
      return;
    }
    const counts = KINDS.flatMap((kind) => {
      const count = answer.marks.filter(({ mark }) => mark === kind).length;
      return count > 0 ? [`${count} ${kind}`] : [];
    });
    const spinner = answer.isSearching ? "$(sync~spin) " : "";
    const text = counts.length > 0 ? `mmcore: ${counts.join(", ")}` : "mmcore";
    this.database = answer.database ?? this.database;
    this.#say(spinner + text, "mmcore.showStep", answer.database ?? undefined);
  }

  #say(text, command, tooltip) {
    Object.assign(this.#status, { text, command, tooltip }).show();
  }
}

module.exports = { Marks };
