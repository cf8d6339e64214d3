// Between the protocol's values and the editor's.
"use strict";

const vscode = require("vscode");

function toRange({ start, end }) {
  return new vscode.Range(start.line, start.character, end.line, end.character);
}

function toLocation({ uri, range }) {
  return new vscode.Location(vscode.Uri.parse(uri), toRange(range));
}

function toDiagnostic({ range, message, severity, source }) {
  return Object.assign(new vscode.Diagnostic(toRange(range), message, severity - 1), { source });
}

/** A notification makes a link of `[text](command:...)`, and a message may quote any file. */
function toNotice(message) {
  return message.replaceAll("](", "] (");
}

function fromPosition({ line, character }) {
  return { line, character };
}

function fromRange({ start, end }) {
  return { start: fromPosition(start), end: fromPosition(end) };
}

/** The parameters that name a document, and perhaps a place in it. */
function about(document, position) {
  const textDocument = { uri: document.uri.toString() };
  return position ? { textDocument, position: fromPosition(position) } : { textDocument };
}

module.exports = { about, fromRange, toDiagnostic, toLocation, toNotice, toRange };
