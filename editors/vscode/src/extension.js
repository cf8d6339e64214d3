// Starts the language server once a Metamath file is open, and offers the agents' server.
"use strict";

const vscode = require("vscode");
const { Client, isServed } = require("./client");
const { toNotice } = require("./convert");
const { fix, registerFeatures } = require("./features");
const { Marks } = require("./marks");
const { Panel } = require("./panel");
const { search } = require("./search");
const settings = require("./settings");

const MISSING =
  "The mmcore command was not found. Install its wheel with `uv tool install FILE.whl`, " +
  "or give the command's full path in the user setting mmcore.path.";

class Extension {
  #log = vscode.window.createOutputChannel("mmcore");
  #features = [];
  /** Why the server could not run. It is then not started again until the user acts. */
  #failure;
  client;
  panel = new Panel(() => this.panel.refresh(this.client));
  marks;
  restarted = new vscode.EventEmitter();

  constructor(extensionUri) {
    this.marks = new Marks(extensionUri);
  }

  /** Starts the server if it is needed, and brings all that is shown up to date. */
  refresh() {
    const { isTrusted, textDocuments } = vscode.workspace;
    if (isTrusted && !this.client && !this.#failure && textDocuments.some(isServed)) this.#start();
    const editor = vscode.window.activeTextEditor;
    const isActive = editor !== undefined && isServed(editor.document);
    vscode.commands.executeCommand("setContext", "mmcore.isServed", isActive);
    if (this.client) this.marks.refresh(this.client);
    else if (isTrusted) this.marks.clear(this.#failure, "mmcore.restart");
    else this.marks.clear("the workspace is not trusted", "workbench.trust.manage");
    this.panel.refresh(this.client);
  }

  restart() {
    this.#stop();
    this.#failure = undefined;
    this.refresh();
    this.restarted.fire();
  }

  dispose() {
    this.#stop();
    for (const each of [this.marks, this.restarted, this.#log]) each.dispose();
  }

  #start() {
    const program = settings.findProgram();
    if (!program) {
      this.#fail("not installed", MISSING);
      return;
    }
    this.client = new Client(program, this.#log, {
      onNews: () => this.refresh(),
      onCrash: (cause) => {
        this.#fail("stopped", `The language server of mmcore has stopped: ${cause}`);
        this.refresh();
      },
    });
    this.#features = registerFeatures(this.client);
  }

  #stop() {
    for (const each of this.#features.splice(0)) each.dispose();
    this.client?.stop();
    this.client = undefined;
  }

  async #fail(failure, message) {
    this.#stop();
    this.#failure = failure;
    const choice = await vscode.window.showErrorMessage(toNotice(message), "Try again", "Settings");
    if (choice === "Try again") this.restart();
    if (choice === "Settings") {
      vscode.commands.executeCommand("workbench.action.openSettings", "mmcore.");
    }
  }
}

/**
 * Gives a worksheet our highlighting, unless it has a language already.
 *
 * If the manifest claimed `.mmp`, it might take those files from yamma, which would then not start.
 */
function adoptWorksheet(document) {
  if (document.languageId === "plaintext" && document.fileName.endsWith(".mmp")) {
    vscode.languages.setTextDocumentLanguage(document, "metamath-worksheet");
  }
}

/** The editor lists it at once, but starts it only when an agent needs it. */
function agentsServers(database) {
  const program = vscode.workspace.isTrusted && settings.findProgram();
  if (!program) return [];
  const command = database ? ["mcp", database] : ["mcp"];
  const server = new vscode.McpStdioServerDefinition("mmcore", program, command);
  server.cwd = vscode.Uri.file(settings.workingFolder());
  return [server];
}

function activate(context) {
  const { commands, lm, window, workspace } = vscode;
  const extension = new Extension(context.extensionUri);
  const database = () => settings.namedDatabase() ?? extension.marks.database;
  const restart = () => extension.restart();

  /** Registers a command that works on the active editor, and needs the server. */
  function editorCommand(name, action) {
    return commands.registerCommand(name, () => {
      const editor = window.activeTextEditor;
      if (extension.client && editor) return action(extension.client, editor);
      window.showInformationMessage("mmcore is not running. Open a .mms, .mmp or .mm file first.");
    });
  }

  context.subscriptions.push(
    extension,
    editorCommand("mmcore.fix", fix),
    editorCommand("mmcore.search", search),
    commands.registerCommand("mmcore.restart", restart),
    commands.registerCommand("mmcore.chooseDatabase", settings.chooseDatabase),
    commands.registerCommand("mmcore.showStep", () => {
      return commands.executeCommand("mmcore.step.focus", { preserveFocus: true });
    }),
    window.registerWebviewViewProvider("mmcore.step", extension.panel),
    window.onDidChangeActiveTextEditor(() => extension.refresh()),
    window.onDidChangeVisibleTextEditors(() => extension.refresh()),
    window.onDidChangeTextEditorSelection(() => extension.panel.refresh(extension.client)),
    workspace.onDidOpenTextDocument((document) => {
      adoptWorksheet(document);
      if (isServed(document)) extension.refresh();
    }),
    workspace.onDidGrantWorkspaceTrust(restart),
    workspace.onDidChangeConfiguration((event) => {
      const sections = ["mmcore", "yamma.mmFileFullPath"];
      if (sections.some((section) => event.affectsConfiguration(section))) restart();
    }),
    lm.registerMcpServerDefinitionProvider("mmcore", {
      onDidChangeMcpServerDefinitions: extension.restarted.event,
      provideMcpServerDefinitions: () => agentsServers(database()),
      // The language server may have found the database since the list was made.
      resolveMcpServerDefinition() {
        if (!database()) throw new Error("First open a Metamath file, or set mmcore.database.");
        return agentsServers(database())[0];
      },
    }),
  );
  workspace.textDocuments.forEach(adoptWorksheet);
  extension.refresh();
}

module.exports = { activate };
