// Where the mmcore command and the database are.
"use strict";

const fs = require("node:fs");
const os = require("node:os");
const path = require("node:path");
const vscode = require("vscode");

function setting(name) {
  return vscode.workspace.getConfiguration("mmcore").get(name);
}

function workspaceFolder() {
  return vscode.workspace.workspaceFolders?.[0]?.uri;
}

/** The folder that the servers run in, and that a relative name of a database starts from. */
function workingFolder() {
  return workspaceFolder()?.fsPath ?? os.homedir();
}

function withHome(name) {
  return name.replace(/^~(?=[\\/])/, () => os.homedir());
}

function isProgram(file) {
  try {
    fs.accessSync(file, fs.constants.X_OK);
    return fs.statSync(file).isFile();
  } catch {
    return false;
  }
}

/**
 * The full path of the command, if it is installed.
 *
 * A relative path would lead into the workspace, as a bare name does on Windows, so none is taken.
 */
function findProgram() {
  const name = process.platform === "win32" ? "mmcore.exe" : "mmcore";
  // An editor that is started from the desktop often lacks uv's folder on its PATH.
  const folders = [...(process.env.PATH ?? "").split(path.delimiter), withHome("~/.local/bin")];
  const given = withHome(setting("path"));
  const files = given ? [given] : folders.map((folder) => path.join(folder, name));
  return files.find((file) => path.isAbsolute(file) && isProgram(file));
}

/** The database that our setting or yamma's names. Without one, the server looks for itself. */
function namedDatabase() {
  const yamma = vscode.workspace.getConfiguration("yamma").get("mmFileFullPath");
  const name = setting("database") || yamma;
  return name ? path.resolve(workingFolder(), withHome(name)) : undefined;
}

async function chooseDatabase() {
  const title = "The database for sketches and worksheets";
  const chosen = await vscode.window.showOpenDialog({ title, filters: { Metamath: ["mm"] } });
  if (!chosen) return;
  const { Global, Workspace } = vscode.ConfigurationTarget;
  const name = vscode.workspace.workspaceFolders?.length === 1
    ? vscode.workspace.asRelativePath(chosen[0])
    : chosen[0].fsPath;
  const target = workspaceFolder() ? Workspace : Global;
  await vscode.workspace.getConfiguration("mmcore").update("database", name, target);
}

module.exports = {
  chooseDatabase,
  findProgram,
  namedDatabase,
  setting,
  workingFolder,
  workspaceFolder,
};
