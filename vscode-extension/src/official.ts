// Living beside LLVM's own MLIR extension, which people keep for PDLL and TableGen.

import * as vscode from "vscode";
import { bytecodeEditor } from "./bytecode";
import { inform, warn } from "./messages";

const officialId = "llvm-vs-code-extensions.vscode-mlir";
const enableSetting = "mlir.enable";
const editorsSetting = "workbench.editorAssociations";
const declinedKey = "keepOfficialServer";
const { Global } = vscode.ConfigurationTarget;

function isOn(): boolean {
  return vscode.workspace.getConfiguration().get(enableSetting) !== false;
}

async function publishState(): Promise<void> {
  const state = isOn() ? "on" : "off";
  await vscode.commands.executeCommand("setContext", "tensor-lsp.officialServer", state);
}

export class OfficialExtension {
  constructor(private readonly memory: vscode.Memento) {}

  async offerToTurnOff(): Promise<void> {
    if (!vscode.extensions.getExtension(officialId)) return;
    await publishState();
    if (!isOn() || this.memory.get(declinedKey)) return;
    inform(
      "The MLIR extension runs a server too, so errors and hovers would show twice. Turn that server off? PDLL, TableGen and bytecode files keep working.",
      ["Turn It Off", () => this.turn("off")],
      ["Keep Both", () => this.memory.update(declinedKey, true)],
    );
  }

  async turn(state: "on" | "off"): Promise<void> {
    const settings = vscode.workspace.getConfiguration();
    if (settings.inspect(enableSetting)?.defaultValue === undefined) {
      throw new Error("The MLIR extension is too old for this. Update it to 0.0.16 or later.");
    }
    const isOff = state === "off";
    await settings.update(enableSetting, isOff ? false : undefined, Global);
    const editors = settings.inspect<object>(editorsSetting)?.globalValue;
    const bytecode = { "*.mlirbc": isOff ? bytecodeEditor : undefined };
    await settings.update(editorsSetting, { ...editors, ...bytecode }, Global);
    await this.memory.update(declinedKey, !isOff);
    await publishState();
    if (isOn() === isOff) warn(`This workspace sets ${enableSetting} itself, which still holds.`);
    if (vscode.extensions.getExtension(officialId)?.isActive) {
      await vscode.commands.executeCommand("mlir.restart");
    }
  }
}
