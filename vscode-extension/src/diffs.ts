import * as vscode from "vscode";

const scheme = "tensor-lsp-snapshot";

/** Shows two texts in the diff editor, as read-only documents that live until they are closed. */
export class Diffs implements vscode.TextDocumentContentProvider, vscode.Disposable {
  private readonly texts = new Map<string, string>();
  private count = 0;
  private readonly registrations = vscode.Disposable.from(
    vscode.workspace.registerTextDocumentContentProvider(scheme, this),
    vscode.workspace.onDidCloseTextDocument(({ uri }) => this.texts.delete(uri.toString())),
  );

  async show(
    title: string,
    before: string,
    after: string,
    options: vscode.TextDocumentShowOptions = {},
  ): Promise<void> {
    const sides = [this.store("before", before), this.store("after", after)];
    await vscode.commands.executeCommand("vscode.diff", ...sides, title, options);
  }

  provideTextDocumentContent(uri: vscode.Uri): string {
    return this.texts.get(uri.toString()) ?? "// This preview has expired.\n";
  }

  dispose(): void {
    this.registrations.dispose();
  }

  private store(name: string, text: string): vscode.Uri {
    const uri = vscode.Uri.from({ scheme, path: `/${name}.mlir`, query: String(++this.count) });
    this.texts.set(uri.toString(), text);
    return uri;
  }
}
