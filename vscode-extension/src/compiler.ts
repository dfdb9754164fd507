import * as vscode from "vscode";
import { isServed } from "./documents";
import { log, messageOf } from "./messages";
import { compilerRequest } from "./protocol";
import type { Server } from "./server";
import type { Status } from "./status";

const quietMs = 500;

/** Keeps the status item on the compiler of the active file. */
export function followCompiler(server: Server, status: Status): vscode.Disposable {
  async function ask(): Promise<void> {
    const editor = vscode.window.activeTextEditor;
    if (!isServed(editor)) return;
    const client = await server.client();
    const textDocument = client.code2ProtocolConverter.asTextDocumentIdentifier(editor.document);
    const compiler = await client.sendRequest(compilerRequest, { textDocument });
    if (editor === vscode.window.activeTextEditor) status.showCompiler(compiler);
  }

  let timer: NodeJS.Timeout | undefined;
  function askSoon(): void {
    clearTimeout(timer);
    timer = setTimeout(() => {
      ask().catch((error: unknown) => log.debug(messageOf(error)));
    }, quietMs);
  }

  return vscode.Disposable.from(
    server.onDidStart(askSoon),
    vscode.window.onDidChangeActiveTextEditor(askSoon),
    // The server publishes anew when the settings or the trust in them change.
    vscode.languages.onDidChangeDiagnostics(askSoon),
    { dispose: () => clearTimeout(timer) },
  );
}
