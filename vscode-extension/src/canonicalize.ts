import * as vscode from "vscode";
import { CodeActionRequest, CodeActionResolveRequest } from "vscode-languageclient/node";
import type { CodeAction } from "vscode-languageclient/node";
import { bytecodeScheme } from "./documents";
import { inform } from "./messages";
import type { Server } from "./server";

export type Scope = "op" | "selection" | "function" | "file";

/** To the server, a selection within one line points at an op. */
function covers(action: CodeAction, scope: Scope): boolean {
  const offered = (action.data as { scope?: Scope } | undefined)?.scope;
  return offered === scope || (offered === "op" && scope === "selection");
}

/** Applies the first code action of `kind` that `wanted` accepts, and says if there was one. */
async function applyAction(
  server: Server,
  { document, selection }: vscode.TextEditor,
  kind: string,
  wanted: (action: CodeAction) => boolean,
): Promise<boolean> {
  if (document.uri.scheme === bytecodeScheme) {
    throw new Error("Bytecode opens read-only. Save it as a .mlir file to edit it.");
  }
  const client = await server.client();
  const version = document.version;
  const offered = await client.sendRequest(CodeActionRequest.type, {
    textDocument: { uri: document.uri.toString() },
    range: client.code2ProtocolConverter.asRange(selection),
    context: { diagnostics: [], only: [kind] },
  });
  const action = (offered as CodeAction[] | null)?.find(wanted);
  if (!action) return false;

  const resolved = action.edit
    ? action
    : await client.sendRequest(CodeActionResolveRequest.type, action);
  const edit = await client.protocol2CodeConverter.asWorkspaceEdit(resolved.edit);
  if (!edit?.size) return false;
  if (document.version !== version || !(await vscode.workspace.applyEdit(edit))) {
    throw new Error("The file changed meanwhile, so nothing was applied. Try again.");
  }
  return true;
}

export async function canonicalize(
  server: Server,
  editor: vscode.TextEditor,
  scope: Scope,
): Promise<void> {
  const kind = scope === "file" ? "source.canonicalize" : "refactor.rewrite.canonicalize";
  if (!(await applyAction(server, editor, kind, (action) => covers(action, scope)))) {
    inform(`There is nothing to canonicalize in this ${scope}.`);
  }
}

export async function fixAll(server: Server, editor: vscode.TextEditor): Promise<void> {
  if (!(await applyAction(server, editor, "source.fixAll", () => true))) {
    inform("No finding in this file has a safe fix.");
  }
}
