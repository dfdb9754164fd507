import * as vscode from "vscode";
import { registerBytecode, saveAsBytecode } from "./bytecode";
import { canonicalize, fixAll } from "./canonicalize";
import { DataflowPanel } from "./dataflow";
import { Diffs } from "./diffs";
import { atCursor, isServed, wholeFile } from "./documents";
import { reportingErrors } from "./messages";
import { OfficialExtension } from "./official";
import { Previews } from "./preview";
import type { ExplainParams, PreviewParams } from "./protocol";
import { Server } from "./server";
import { Status } from "./status";
import { TraceView } from "./trace";

let activeServer: Server | undefined;

function command(name: string, run: () => unknown): vscode.Disposable {
  return vscode.commands.registerCommand(`tensor-lsp.${name}`, () => reportingErrors(run));
}

function editorCommand(
  name: string,
  run: (editor: vscode.TextEditor) => unknown,
): vscode.Disposable {
  return command(name, () => {
    const editor = vscode.window.activeTextEditor;
    if (!isServed(editor)) throw new Error("This command needs the cursor in an MLIR file.");
    return run(editor);
  });
}

function registerLifecycle(server: Server): vscode.Disposable[] {
  return [
    command("restart", () => server.restart()),
    command("showLog", () => server.log.show(true)),
    vscode.workspace.onDidGrantWorkspaceTrust(() => server.followSettings()),
    vscode.workspace.onDidChangeWorkspaceFolders(() => server.followSettings()),
    vscode.workspace.onDidChangeConfiguration(() => server.followSettings()),
  ];
}

function registerEdits(server: Server): vscode.Disposable[] {
  return [
    editorCommand("canonicalizeSelection", (editor) =>
      canonicalize(server, editor, editor.selection.isEmpty ? "op" : "selection"),
    ),
    editorCommand("canonicalizeFunction", (editor) => canonicalize(server, editor, "function")),
    editorCommand("canonicalizeFile", (editor) => canonicalize(server, editor, "file")),
    editorCommand("fixAll", (editor) => fixAll(server, editor)),
    editorCommand("saveAsBytecode", (editor) => saveAsBytecode(server, editor.document)),
  ];
}

function registerViews(server: Server, context: vscode.ExtensionContext): vscode.Disposable[] {
  const diffs = new Diffs();
  const previews = new Previews(server, diffs, context.workspaceState);
  const trace = new TraceView(server, diffs);
  const dataflow = new DataflowPanel(server, context.extensionUri);
  server.clientCommands
    .set("tensor-lsp.showPreview", (params: PreviewParams) =>
      reportingErrors(() => previews.show(params)),
    )
    .set("tensor-lsp.showTrace", (params: ExplainParams) =>
      reportingErrors(() => trace.show(params)),
    );
  return [
    vscode.Disposable.from(diffs, trace, dataflow),
    editorCommand("previewFunction", (editor) => previews.show(atCursor(editor))),
    editorCommand("previewFile", (editor) => previews.show(wholeFile(editor))),
    editorCommand("previewPipeline", (editor) => previews.askForPipeline(editor)),
    editorCommand("traceOp", (editor) => trace.show({ ...atCursor(editor), scope: "op" })),
    editorCommand("traceFunction", (editor) =>
      trace.show({ ...atCursor(editor), scope: "function" }),
    ),
    command("previousStep", () => trace.move(-1)),
    command("nextStep", () => trace.move(1)),
    editorCommand("showDataflow", (editor) => dataflow.show(editor)),
  ];
}

export function activate(context: vscode.ExtensionContext): void {
  const status = new Status();
  const server = new Server(context, status);
  const official = new OfficialExtension(context);
  context.subscriptions.push(
    status,
    ...registerLifecycle(server),
    ...registerEdits(server),
    ...registerViews(server, context),
    registerBytecode(server),
    command("turnOffOfficialServer", () => official.turnOff()),
    command("turnOnOfficialServer", () => official.turnOn()),
  );
  activeServer = server;
  void server.restart();
  void reportingErrors(() => official.offerToTurnOff());
}

export async function deactivate(): Promise<void> {
  await activeServer?.stop();
}
