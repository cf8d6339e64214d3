// The side panel, with the step at the cursor in mathematical symbols.
//
// The server sends plain text, which is escaped here. The page may neither run nor load anything.
"use strict";

const vscode = require("vscode");
const { isServed } = require("./client");
const { about } = require("./convert");

const HEAD = `<!DOCTYPE html>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<style>
  h2 { font-size: inherit; margin: 1.2em 0 0.3em; }
  p { margin: 0.4em 0; overflow-wrap: anywhere; }
  .symbols { font: 1.4em/1.5 "STIX Two Math", "Cambria Math", "DejaVu Math TeX Gyre", serif; }
  .source { font-family: var(--vscode-editor-font-family); opacity: 0.7; }
</style>`;

class Panel {
  #view;
  #onShown;
  #round = 0;

  constructor(onShown) {
    this.#onShown = onShown;
  }

  resolveWebviewView(view) {
    this.#view = view;
    view.webview.options = { enableScripts: false, enableForms: false, localResourceRoots: [] };
    view.onDidChangeVisibility(this.#onShown);
    view.onDidDispose(() => (this.#view = undefined));
    this.#onShown();
  }

  /** The server is asked even while the panel is hidden, since it searches nearest the cursor. */
  async refresh(client) {
    const round = ++this.#round;
    const editor = vscode.window.activeTextEditor;
    let step;
    if (client && editor && isServed(editor.document)) {
      step = await client.request("mmcore/stepAt", about(editor.document, editor.selection.active));
    }
    if (round !== this.#round || !this.#view) return;
    const body = step ? step.formulas.map(formulaHtml).join("") : "<p>No step is at the cursor.</p>";
    this.#view.webview.html = HEAD + body;
  }
}

function formulaHtml({ name, text, symbols }) {
  return `<h2>${escaped(name)}</h2>
    <p class="symbols">${symbols.map(pieceHtml).join("")}</p>
    <p class="source">${escaped(text)}</p>`;
}

function pieceHtml({ text, level }) {
  if (level === 0) return escaped(text);
  return level > 0 ? `<sup>${escaped(text)}</sup>` : `<sub>${escaped(text)}</sub>`;
}

function escaped(text) {
  return text.replaceAll("&", "&amp;").replaceAll("<", "&lt;");
}

module.exports = { Panel };
