// The search for lemmas. The editor's own list of symbols would drop all that lack the query's
// letters in their labels, so this is a list of its own, in the server's order.
"use strict";

const vscode = require("vscode");
const { toLocation } = require("./convert");

const PAUSE_MS = 200;
const SHOW = { iconPath: new vscode.ThemeIcon("go-to-file"), tooltip: "Show in the database" };

/** Enter writes the chosen lemma's label at the cursor. */
function search(client, editor) {
  const list = vscode.window.createQuickPick();
  list.placeholder = "Words, a label, or a formula with _ for any part";
  let timer;

  async function ask(query) {
    list.busy = true;
    let symbols = [];
    let problem;
    try {
      symbols = (await client.request("workspace/symbol", { query })) ?? [];
    } catch (error) {
      problem = error.message;
    }
    if (query !== list.value) return;
    list.busy = false;
    list.title = problem;
    list.items = symbols.map(({ name, containerName, location }) => {
      return { label: name, detail: containerName, alwaysShow: true, buttons: [SHOW], location };
    });
  }

  list.onDidChangeValue((query) => {
    clearTimeout(timer);
    timer = setTimeout(() => ask(query), PAUSE_MS);
  });
  list.onDidAccept(() => {
    const [chosen] = list.selectedItems;
    if (!chosen) return;
    list.hide();
    editor.edit((edit) => edit.insert(editor.selection.active, chosen.label));
  });
  list.onDidTriggerItemButton(({ item }) => {
    const { uri, range } = toLocation(item.location);
    vscode.commands.executeCommand("vscode.open", uri, { selection: range });
  });
  list.onDidHide(() => {
    clearTimeout(timer);
    list.dispose();
  });
  list.show();
}

module.exports = { search };
