// Hover, definitions, references, completion and fixes. Each passes a question on to the server.
"use strict";

const vscode = require("vscode");
const { SERVED } = require("./client");
const { about, fromRange, toLocation, toNotice, toRange } = require("./convert");

// This is not `mmcore.act`, the server's command, so that an edit's version is checked too.
const RUN = "mmcore.runAction";

/** Returns what must be disposed of when the server stops. */
function registerFeatures(client) {
  const { commands, languages } = vscode;
  const ask = (name, params, token) => client.request(`textDocument/${name}`, params, token);

  async function provideHover(document, position, token) {
    const hover = await ask("hover", about(document, position), token);
    if (!hover) return null;
    const text = new vscode.MarkdownString().appendText(hover.contents.value);
    return new vscode.Hover(text, toRange(hover.range));
  }

  async function provideDefinition(document, position, token) {
    return (await ask("definition", about(document, position), token))?.map(toLocation);
  }

  async function provideReferences(document, position, context, token) {
    const params = { ...about(document, position), context };
    return (await ask("references", params, token))?.map(toLocation);
  }

  async function provideCompletionItems(document, position, token) {
    const items = await ask("completion", about(document, position), token);
    return items?.map(({ label, detail, sortText, textEdit }) => {
      const place = textEdit && { range: toRange(textEdit.range), insertText: textEdit.newText };
      return { label, detail, sortText, ...place };
    });
  }

  async function provideCodeActions(document, range, _, token) {
    return (await actionsAt(client, document, range, token)).map((action) => ({
      title: action.title,
      kind: vscode.CodeActionKind.Empty.append(action.kind),
      isPreferred: action.isPreferred,
      command: { title: action.title, command: RUN, arguments: [action] },
    }));
  }

  return [
    languages.registerHoverProvider(SERVED, { provideHover }),
    languages.registerDefinitionProvider(SERVED, { provideDefinition }),
    languages.registerReferenceProvider(SERVED, { provideReferences }),
    languages.registerCompletionItemProvider(SERVED, { provideCompletionItems }, ":"),
    languages.registerCodeActionsProvider(SERVED, { provideCodeActions }),
    commands.registerCommand(RUN, (action) => run(client, action)),
  ];
}

/** Takes the fix for the step at the cursor. If there is not just one, it lists all actions. */
async function fix(client, { document, selection }) {
  const actions = await actionsAt(client, document, selection);
  const fixes = actions.filter((action) => action.kind === "quickfix");
  if (fixes.length === 1) {
    await run(client, fixes[0]);
  } else if (actions.length === 0) {
    vscode.window.setStatusBarMessage("mmcore has nothing to do here", 3000);
  } else {
    const items = actions.map((action) => ({ label: action.title, action }));
    const chosen = await vscode.window.showQuickPick(items);
    if (chosen) await run(client, chosen.action);
  }
}

async function actionsAt(client, document, range, token) {
  const params = { ...about(document), range: fromRange(range), context: { diagnostics: [] } };
  return (await client.request("textDocument/codeAction", params, token)) ?? [];
}

async function run(client, { edit, command }) {
  if (edit) {
    const { failureReason } = await client.applyEdit(edit);
    if (failureReason) vscode.window.showErrorMessage(toNotice(failureReason));
  } else {
    const params = { command: command.command, arguments: command.arguments };
    await client.request("workspace/executeCommand", params);
  }
}

module.exports = { fix, registerFeatures };
