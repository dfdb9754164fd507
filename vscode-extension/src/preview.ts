import * as vscode from "vscode";
import type { Diffs } from "./diffs";
import { atCursor, wholeFile } from "./documents";
import { inform } from "./messages";
import { previewRequest } from "./protocol";
import type { PreviewParams } from "./protocol";
import type { Server } from "./server";

const lastPipelineKey = "lastPipeline";

/** What canonicalization or a pass pipeline would do, in the diff editor. */
export class Previews {
  constructor(
    private readonly server: Server,
    private readonly diffs: Diffs,
    private readonly memory: vscode.Memento,
  ) {}

  async show(params: PreviewParams): Promise<void> {
    const uri = vscode.Uri.parse(params.textDocument.uri);
    const written = (await vscode.workspace.openTextDocument(uri)).getText();
    const { title, before, text, diff, notes } = await this.server.request(previewRequest, params);
    if (diff === "") inform(`${title} changes nothing.`);
    else await this.diffs.show(title, before ?? written, text);
    this.showNotes(notes);
  }

  async askForPipeline(editor: vscode.TextEditor): Promise<void> {
    const pipeline = await vscode.window.showInputBox({
      title: "Preview a pass pipeline",
      prompt: "Passes (cse,canonicalize), a nested pipeline, or flags as mlir-opt takes them.",
      value: this.memory.get(lastPipelineKey, "cse,canonicalize"),
    });
    if (!pipeline) return;
    await this.memory.update(lastPipelineKey, pipeline);
    const choice = await vscode.window.showQuickPick(
      [
        { label: "The function at the cursor", target: atCursor(editor) },
        { label: "The whole file", target: wholeFile(editor) },
      ],
      { title: "Run it on" },
    );
    if (choice) await this.show({ ...choice.target, pipeline });
  }

  private showNotes(notes: string[]): void {
    const [first, ...rest] = notes;
    if (first === undefined) return;
    for (const note of notes) this.server.log.info(note);
    inform(rest.length > 0 ? `${first} (${rest.length} more in the tensor-lsp log)` : first);
  }
}
