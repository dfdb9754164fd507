// Does what LLVM's MLIR extension does with `mlir.server_path`: runs that program for MLIR files,
// and again on `mlir.restart`.

import * as vscode from "vscode";
import { LanguageClient } from "vscode-languageclient/node";

let client;

async function restart() {
  await client?.dispose();
  const command = vscode.workspace.getConfiguration("mlir").get("server_path");
  client = new LanguageClient("mlir", { command }, { documentSelector: ["mlir"] });
  await client.start();
  vscode.window.showInformationMessage(`The stand-in runs ${command}`);
}

export function activate() {
  vscode.commands.registerCommand("mlir.restart", restart);
  return restart();
}
