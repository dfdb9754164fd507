import * as vscode from "vscode";
import type { Range } from "vscode-languageclient/node";
import type { Target } from "./protocol";

export const bytecodeScheme = "tensor-lsp-bytecode";

/** Previews and old revisions are left out, or their findings would show twice. */
export const servedDocuments = ["file", "untitled", bytecodeScheme].map((scheme) => ({
  scheme,
  language: "mlir",
}));

export function isServed(editor: vscode.TextEditor | undefined): editor is vscode.TextEditor {
  return editor !== undefined && vscode.languages.match(servedDocuments, editor.document) > 0;
}

export function wholeFile(editor: vscode.TextEditor): Target {
  return { textDocument: { uri: editor.document.uri.toString() } };
}

export function atCursor(editor: vscode.TextEditor): Target {
  const { line, character } = editor.selection.active;
  return { ...wholeFile(editor), position: { line, character } };
}

export function editorOf(uri: vscode.Uri): vscode.TextEditor | undefined {
  return vscode.window.visibleTextEditors.find(
    ({ document }) => document.uri.toString() === uri.toString(),
  );
}

function startOf({ start }: Range): vscode.Selection {
  return new vscode.Selection(start.line, start.character, start.line, start.character);
}

/** Puts the cursor at the start of `range`, in the editor that already shows the document. */
export async function jumpTo(uri: vscode.Uri, range: Range): Promise<void> {
  const viewColumn = editorOf(uri)?.viewColumn ?? vscode.ViewColumn.One;
  await vscode.window.showTextDocument(uri, { viewColumn, selection: startOf(range) });
}

/** The same if the document is in sight, and the focus stays where it is. */
export function pointAt(uri: vscode.Uri, range: Range): void {
  const editor = editorOf(uri);
  if (!editor) return;
  editor.selection = startOf(range);
  editor.revealRange(editor.selection, vscode.TextEditorRevealType.InCenterIfOutsideViewport);
}
