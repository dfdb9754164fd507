import * as vscode from "vscode";
import { bytecodeScheme } from "./documents";
import { reportingErrors } from "./messages";
import { fromBytecodeRequest, toBytecodeRequest } from "./protocol";
import type { Server } from "./server";

export const bytecodeEditor = "tensor-lsp.bytecode";

// The added suffix gives the text its language, and keeps it out of the editor for `*.mlirbc`.
function textOf(file: vscode.Uri): vscode.Uri {
  return file.with({ scheme: bytecodeScheme, path: `${file.path}.mlir` });
}

function fileOf(text: vscode.Uri): vscode.Uri {
  return text.with({ scheme: "file", path: text.path.replace(/\.mlir$/, "") });
}

/** Opens `.mlirbc` files as read-only text, so that saving can never put text in their place. */
export function registerBytecode(server: Server): vscode.Disposable {
  const changed = new vscode.EventEmitter<vscode.Uri>();
  const watcher = vscode.workspace.createFileSystemWatcher("**/*.mlirbc");
  const refresh = (file: vscode.Uri): void => changed.fire(textOf(file));
  watcher.onDidChange(refresh);
  watcher.onDidCreate(refresh);

  const texts = vscode.workspace.registerTextDocumentContentProvider(bytecodeScheme, {
    onDidChange: changed.event,
    provideTextDocumentContent: async (text) =>
      (await server.request(fromBytecodeRequest, { uri: fileOf(text).toString() })).output,
  });
  const redirect = vscode.window.registerCustomEditorProvider(bytecodeEditor, {
    openCustomDocument: (uri) => ({ uri, dispose: () => undefined }),
    // VS Code cannot close an editor that it is still resolving, so this does not wait.
    resolveCustomEditor: ({ uri }, panel) => void replaceWithText(uri, panel),
  });
  return vscode.Disposable.from(changed, watcher, texts, redirect);
}

async function replaceWithText(file: vscode.Uri, panel: vscode.WebviewPanel): Promise<void> {
  await reportingErrors(() =>
    vscode.window.showTextDocument(textOf(file), { viewColumn: panel.viewColumn, preview: false }),
  );
  panel.dispose();
}

export async function saveAsBytecode(server: Server, { uri }: vscode.TextDocument): Promise<void> {
  const { output } = await server.request(toBytecodeRequest, { uri: uri.toString() });
  const sibling = uri.with({ path: uri.path.replace(/(\.mlir)?$/, ".mlirbc") });
  const target = await vscode.window.showSaveDialog({
    defaultUri: uri.scheme === "file" ? sibling : undefined,
    filters: { "MLIR bytecode": ["mlirbc"] },
  });
  if (target) await vscode.workspace.fs.writeFile(target, Buffer.from(output, "base64"));
}
