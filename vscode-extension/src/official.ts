// Living beside LLVM's own MLIR extension, which people keep for PDLL and TableGen. It has no
// switch for its MLIR server and complains about a path that does not exist, so "off" means
// pointing it at a server that offers nothing.

import * as fs from "node:fs/promises";
import * as path from "node:path";
import * as vscode from "vscode";
import { bytecodeEditor } from "./bytecode";

const officialId = "llvm-vs-code-extensions.vscode-mlir";
const serverSetting = "mlir.server_path";
const editorsSetting = "workbench.editorAssociations";
const replacedKey = "officialServerPath";
const declinedKey = "keepOfficialServer";
const { Global, Workspace } = vscode.ConfigurationTarget;

function shellQuote(word: string): string {
  return `'${word.replaceAll("'", `'\\''`)}'`;
}

async function setBytecodeEditor(editor: string | undefined): Promise<void> {
  const settings = vscode.workspace.getConfiguration();
  const editors = settings.inspect<object>(editorsSetting)?.globalValue;
  await settings.update(editorsSetting, { ...editors, "*.mlirbc": editor }, Global);
}

export class OfficialExtension {
  /** In storage, because the extension's own folder changes with each version. */
  private readonly launcher: string;

  constructor(private readonly context: vscode.ExtensionContext) {
    this.launcher = path.join(context.globalStorageUri.fsPath, "idle-server");
  }

  async offerToTurnOff(): Promise<void> {
    if (!vscode.extensions.getExtension(officialId)) return;
    await this.publishState();
    if (this.isOff()) return this.writeLauncher();
    if (this.context.globalState.get(declinedKey)) return;

    const [turnOff, keep] = ["Turn It Off", "Keep Both"];
    const answer = await vscode.window.showInformationMessage(
      "The MLIR extension runs a server too, so errors and hovers would show twice. Turn that server off? PDLL, TableGen and bytecode files keep working.",
      turnOff,
      keep,
    );
    if (answer === turnOff) await this.turnOff();
    if (answer === keep) await this.context.globalState.update(declinedKey, true);
  }

  async turnOff(): Promise<void> {
    if (this.isOff()) return;
    await this.writeLauncher();
    const settings = vscode.workspace.getConfiguration();
    const { globalValue, workspaceValue } = settings.inspect<string>(serverSetting) ?? {};
    if (globalValue !== this.launcher) {
      await this.context.globalState.update(replacedKey, globalValue);
      await settings.update(serverSetting, this.launcher, Global);
    }
    if (workspaceValue !== undefined) {
      await this.context.workspaceState.update(replacedKey, workspaceValue);
      await settings.update(serverSetting, undefined, Workspace);
    }
    await setBytecodeEditor(bytecodeEditor);
    await this.restartOfficial();
  }

  async turnOn(): Promise<void> {
    const { globalState, workspaceState } = this.context;
    const settings = vscode.workspace.getConfiguration();
    await settings.update(serverSetting, globalState.get(replacedKey), Global);
    const workspaceValue = workspaceState.get(replacedKey);
    if (workspaceValue !== undefined) {
      await settings.update(serverSetting, workspaceValue, Workspace);
      await workspaceState.update(replacedKey, undefined);
    }
    await globalState.update(declinedKey, true);
    await setBytecodeEditor(undefined);
    await this.restartOfficial();
  }

  private isOff(): boolean {
    return vscode.workspace.getConfiguration().get(serverSetting) === this.launcher;
  }

  private async publishState(): Promise<void> {
    const state = this.isOff() ? "off" : "on";
    await vscode.commands.executeCommand("setContext", "tensor-lsp.officialServer", state);
  }

  private async restartOfficial(): Promise<void> {
    await this.publishState();
    if (vscode.extensions.getExtension(officialId)?.isActive) {
      await vscode.commands.executeCommand("mlir.restart");
    }
  }

  private async writeLauncher(): Promise<void> {
    const command = [process.execPath, this.context.asAbsolutePath("dist/idleServer.js")];
    const script = `#!/bin/sh\nELECTRON_RUN_AS_NODE=1 exec ${command.map(shellQuote).join(" ")}\n`;
    // The other extension asks for a restart whenever its server's file is written.
    if (script === (await fs.readFile(this.launcher, "utf8").catch(() => ""))) return;
    await fs.mkdir(path.dirname(this.launcher), { recursive: true });
    await fs.writeFile(this.launcher, script, { mode: 0o755 });
  }
}
