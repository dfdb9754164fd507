// Does what LLVM's MLIR extension does with `mlir.server_path` and `mlir.enable`: runs that
// program for MLIR files unless it is turned off, and reads both again on `mlir.restart`.

import * as vscode from "vscode";
import { LanguageClient } from "vscode-languageclient/node";

let client;

async function restart() {
  await client?.dispose(60_000);
  const { enable, server_path: command } = vscode.workspace.getConfiguration("mlir");
  client = enable ? new LanguageClient("mlir", { command }, { documentSelector: ["mlir"] }) : null;
  await client?.start();
  vscode.window.showInformationMessage(`The stand-in of ${command} is ${enable ? "on" : "off"}`);
}

export function activate() {
  vscode.commands.registerCommand("mlir.restart", restart);
  return restart();
}
