// Applies the server's rewrites, and says what they did where the user cannot see it.

import * as vscode from "vscode";
import { DiffTab } from "./diffs";
import { bytecodeScheme, editorOf, wholeFile } from "./documents";
import { count, inform, plain, showNotes } from "./messages";
import { rewriteRequest, specializeRequest } from "./protocol";
import type { Rewritten, Scope, SizeToSet } from "./protocol";
import type { Server } from "./server";

/** In the text before the edits. */
function linesOf(edits: vscode.TextEdit[]): number[] {
  const lines = new Set<number>();
  for (const { start, end } of edits.map(({ range }) => range)) {
    const last = end.character === 0 ? Math.max(start.line, end.line - 1) : end.line;
    for (let line = start.line; line <= last; ++line) lines.add(line);
  }
  return [...lines];
}

export class Edits {
  private readonly tab = new DiffTab("applied");

  constructor(private readonly server: Server) {}

  async apply(editor: vscode.TextEditor, scope: Scope): Promise<void> {
    await this.applyAnswer(editor, async () => {
      const { code2ProtocolConverter } = await this.server.client();
      const range = code2ProtocolConverter.asRange(editor.selection);
      return this.server.request(rewriteRequest, { ...wholeFile(editor), range, scope });
    });
  }

  /** Asks for the number of the input that a code action names, and carries it through. */
  async setSize({ name, ...target }: SizeToSet): Promise<void> {
    const editor = editorOf(vscode.Uri.parse(target.textDocument.uri));
    if (!editor) throw new Error("This action needs its file in an editor.");
    await this.applyAnswer(editor, async () => {
      const number = await vscode.window.showInputBox({
        prompt: plain(`Set ${name} to`),
        validateInput: (text) => (/^\s*\d+\s*$/.test(text) ? undefined : "Type a whole number."),
      });
      if (number === undefined) throw new vscode.CancellationError();
      return this.server.request(specializeRequest, { ...target, set: [`${name}=${number}`] });
    });
  }

  private async applyAnswer(
    editor: vscode.TextEditor,
    ask: () => Promise<Rewritten>,
  ): Promise<void> {
    const { document } = editor;
    if (document.uri.scheme === bytecodeScheme) {
      throw new Error("Bytecode opens read-only. Use Save as Text to edit it.");
    }
    const { version } = document;
    const { protocol2CodeConverter } = await this.server.client();
    const result = await ask();
    showNotes(result.notes);
    if (result.edits.length === 0) {
      inform(`${result.summary}.`);
      return;
    }

    const edits = await protocol2CodeConverter.asTextEdits(result.edits);
    const report = this.prepareReport(editor, edits, result.summary);
    const edit = new vscode.WorkspaceEdit();
    edit.set(document.uri, edits);
    if (document.version !== version || !(await vscode.workspace.applyEdit(edit))) {
      throw new Error("The file changed meanwhile, so nothing was applied. Try again.");
    }
    report?.();
  }

  /** Makes an action of the light bulb report too. Fix All runs on each save, so it keeps quiet. */
  addReport(action: vscode.CodeAction): void {
    const [uri, edits] = action.edit?.entries()[0] ?? [];
    const editor = uri && editorOf(uri);
    if (!editor || !edits || action.kind?.intersects(vscode.CodeActionKind.SourceFixAll)) return;
    const report = this.prepareReport(editor, edits, action.title);
    action.command ??= report && { title: "", command: "tensor-lsp.report", arguments: [report] };
  }

  /** What to call once the edits are made, unless they are all in sight. */
  private prepareReport(
    { document, visibleRanges }: vscode.TextEditor,
    edits: vscode.TextEdit[],
    title: string,
  ): (() => void) | undefined {
    const lines = linesOf(edits);
    const unseen = lines.filter(
      (line) => !visibleRanges.some(({ start, end }) => start.line <= line && line <= end.line),
    );
    if (unseen.length === 0) return undefined;
    const before = document.getText();
    return () => {
      const diff = { title, before, after: document.getText() };
      inform(`${title}: ${count(lines.length, "line")} changed, ${unseen.length} off screen.`, [
        "Show Changes",
        () => this.tab.show(document.uri, diff),
      ]);
    };
  }
}
