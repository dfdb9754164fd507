import * as vscode from "vscode";
import { registerBytecode, saveAsBytecode, saveAsText } from "./bytecode";
import { followCompiler } from "./compiler";
import { DataflowPanel } from "./dataflow";
import { registerSnapshots } from "./diffs";
import { atCursor, isServed, wholeFile } from "./documents";
import { followOp } from "./dumps";
import { Edits } from "./edits";
import { log, reportingErrors } from "./messages";
import { OfficialExtension } from "./official";
import { Previews } from "./preview";
import type { ExplainParams, PreviewParams, SizeToSet } from "./protocol";
import { Server } from "./server";
import { Status } from "./status";
import { TraceView } from "./trace";

let activeServer: Server | undefined;

function command(name: string, run: (argument: never) => unknown): vscode.Disposable {
  return vscode.commands.registerCommand(`tensor-lsp.${name}`, (argument: never) =>
    reportingErrors(() => run(argument)),
  );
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
    command("showLog", () => log.show(true)),
    vscode.workspace.onDidGrantWorkspaceTrust(() => server.followSettings()),
    vscode.workspace.onDidChangeWorkspaceFolders(() => server.followSettings()),
    vscode.workspace.onDidChangeConfiguration(() => server.followSettings()),
  ];
}

function registerEdits(server: Server, edits: Edits): vscode.Disposable[] {
  server.middleware.resolveCodeAction = async (action, token, next) => {
    const resolved = await next(action, token);
    if (resolved) edits.addReport(resolved);
    return resolved;
  };
  return [
    editorCommand("canonicalizeSelection", (editor) =>
      edits.apply(editor, editor.selection.isEmpty ? "op" : "selection"),
    ),
    editorCommand("canonicalizeFunction", (editor) => edits.apply(editor, "function")),
    editorCommand("canonicalizeFile", (editor) => edits.apply(editor, "file")),
    editorCommand("fixAll", (editor) => edits.apply(editor, "fixes")),
    command("report", (report: () => void) => report()),
    editorCommand("saveAsText", (editor) => saveAsText(editor.document)),
    editorCommand("saveAsBytecode", (editor) => saveAsBytecode(server, editor.document)),
  ];
}

function registerViews(
  server: Server,
  edits: Edits,
  context: vscode.ExtensionContext,
): vscode.Disposable[] {
  const previews = new Previews(server, context.workspaceState);
  const trace = new TraceView(server);
  const dataflow = new DataflowPanel(server, context.extensionUri);
  server.middleware.executeCommand = (name, args, next) =>
    reportingErrors(async () => {
      if (name.startsWith("tensor-lsp.showTrace")) await trace.show(args[0] as ExplainParams);
      else if (name.startsWith("tensor-lsp.showPreview"))
        await previews.show(args[0] as PreviewParams);
      else if (name.startsWith("tensor-lsp.setSize")) await edits.setSize(args[0] as SizeToSet);
      else await next(name, args);
    });
  return [
    vscode.Disposable.from(registerSnapshots(), previews, trace, dataflow),
    editorCommand("previewFunction", (editor) => previews.show(atCursor(editor))),
    editorCommand("previewFile", (editor) => previews.show(wholeFile(editor))),
    editorCommand("previewPipeline", (editor) => previews.askForPipeline(editor)),
    editorCommand("showPassDiff", (editor) =>
      previews.show({ ...atCursor(editor), section: true }),
    ),
    editorCommand("previousPass", (editor) => followOp(server, editor, "previous")),
    editorCommand("nextPass", (editor) => followOp(server, editor, "next")),
    editorCommand("traceOp", (editor) => trace.show({ ...atCursor(editor), scope: "op" })),
    editorCommand("traceFunction", (editor) =>
      trace.show({ ...atCursor(editor), scope: "function" }),
    ),
    command("openTraceRow", (index: number) => trace.open(index)),
    command("previousStep", () => trace.move(-1)),
    command("nextStep", () => trace.move(1)),
    editorCommand("showDataflow", (editor) => dataflow.show(editor)),
  ];
}

export function activate(context: vscode.ExtensionContext): void {
  const status = new Status();
  const server = new Server(context, status);
  const edits = new Edits(server);
  const official = new OfficialExtension(context.globalState);
  context.subscriptions.push(
    status,
    ...registerLifecycle(server),
    ...registerEdits(server, edits),
    ...registerViews(server, edits, context),
    registerBytecode(server),
    followCompiler(server, status),
    command("turnOffOfficialServer", () => official.turn("off")),
    command("turnOnOfficialServer", () => official.turn("on")),
  );
  activeServer = server;
  void server.restart();
  void reportingErrors(() => official.offerToTurnOff());
}

export async function deactivate(): Promise<void> {
  await activeServer?.stop();
}
