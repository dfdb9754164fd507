import * as fs from "node:fs/promises";
import * as path from "node:path";
import * as vscode from "vscode";
import { bytecodeScheme } from "./documents";
import { asComment, count, inform, messageOf, reportingErrors } from "./messages";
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

function refuse(): never {
  throw vscode.FileSystemError.NoPermissions("Bytecode opens read-only.");
}

/** A failure is text too, as VS Code would report it under the text's own URI. */
async function readText(server: Server, text: vscode.Uri): Promise<string> {
  try {
    return (await server.request(fromBytecodeRequest, { uri: fileOf(text).toString() })).output;
  } catch (error) {
    return asComment(`This file cannot be shown.\n${messageOf(error)}`);
  }
}

/** Opens `.mlirbc` files as read-only text, so that saving can never put text in their place. */
export function registerBytecode(server: Server): vscode.Disposable {
  const changed = new vscode.EventEmitter<vscode.FileChangeEvent[]>();
  const refresh = (uri: vscode.Uri): void =>
    changed.fire([{ type: vscode.FileChangeType.Changed, uri }]);
  const watcher = vscode.workspace.createFileSystemWatcher("**/*.mlirbc");
  watcher.onDidChange((file) => refresh(textOf(file)));
  watcher.onDidCreate((file) => refresh(textOf(file)));

  // A new server may have the dialect that the last one lacked, so it makes each text newer.
  let starts = 0;
  const restarts = server.onDidStart(() => {
    ++starts;
    for (const { uri } of vscode.workspace.textDocuments) {
      if (uri.scheme === bytecodeScheme) refresh(uri);
    }
  });
  // After a reload VS Code restores the tabs of a file system, but not those of a content provider.
  const files: vscode.FileSystemProvider = {
    onDidChangeFile: changed.event,
    watch: () => vscode.Disposable.from(),
    stat: async (text) => {
      const stat = await vscode.workspace.fs.stat(fileOf(text));
      return { ...stat, mtime: stat.mtime + starts };
    },
    readDirectory: () => [],
    readFile: async (text) => Buffer.from(await readText(server, text)),
    createDirectory: refuse,
    writeFile: refuse,
    delete: refuse,
    rename: refuse,
  };
  const options = { isCaseSensitive: true, isReadonly: true };
  const texts = vscode.workspace.registerFileSystemProvider(bytecodeScheme, files, options);
  const redirect = vscode.window.registerCustomEditorProvider(bytecodeEditor, {
    openCustomDocument: (uri) => ({ uri, dispose: () => undefined }),
    // VS Code cannot close an editor that it is still resolving, so this does not wait.
    resolveCustomEditor: ({ uri }, panel) => void replaceWithText(uri, panel),
  });
  return vscode.Disposable.from(changed, watcher, texts, restarts, redirect);
}

async function replaceWithText(file: vscode.Uri, panel: vscode.WebviewPanel): Promise<void> {
  await reportingErrors(async () => {
    const document = await vscode.workspace.openTextDocument(textOf(file));
    // A model starts with screens of location aliases.
    const start = document.positionAt(Math.max(0, document.getText().search(/^module/m)));
    const selection = new vscode.Range(start, start);
    const options = { viewColumn: panel.viewColumn, preview: false, selection };
    await vscode.window.showTextDocument(document, options);
  });
  panel.dispose();
}

export async function saveAsBytecode(server: Server, { uri }: vscode.TextDocument): Promise<void> {
  const { output } = await server.request(toBytecodeRequest, { uri: uri.toString() });
  const sibling = uri.with({ path: uri.path.replace(/(\.mlir)?$/, ".mlirbc") });
  const target = await vscode.window.showSaveDialog({
    defaultUri: uri.scheme === "file" ? sibling : undefined,
    title: "Save as Bytecode",
    filters: { "MLIR bytecode": ["mlirbc"] },
  });
  if (!target) return;
  const bytes = Buffer.from(output, "base64");
  await fs.writeFile(target.fsPath, bytes);
  inform(`Saved ${count(bytes.length, "byte")} of bytecode as ${path.basename(target.fsPath)}.`);
}

/** VS Code's own Save As would stay in the read-only file system. */
export async function saveAsText(document: vscode.TextDocument): Promise<void> {
  const file = fileOf(document.uri);
  const target = await vscode.window.showSaveDialog({
    title: "Save as Text",
    defaultUri: file.with({ path: file.path.replace(/(\.mlirbc)?$/, ".mlir") }),
    filters: { MLIR: ["mlir"] },
  });
  if (!target) return;
  await fs.writeFile(target.fsPath, document.getText());
  await vscode.window.showTextDocument(target);
}
