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

/** Puts the cursor at the start of `range`, in the editor that already shows the document. */
export async function jumpTo(uri: vscode.Uri, { start }: Range): Promise<void> {
  const shown = vscode.window.visibleTextEditors.find(
    ({ document }) => document.uri.toString() === uri.toString(),
  );
  const cursor = new vscode.Position(start.line, start.character);
  await vscode.window.showTextDocument(uri, {
    viewColumn: shown?.viewColumn ?? vscode.ViewColumn.One,
    selection: new vscode.Range(cursor, cursor),
  });
}
