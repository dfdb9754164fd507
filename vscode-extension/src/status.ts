import * as vscode from "vscode";
import type { FoundServer } from "./discovery";
import { isServed } from "./documents";

/** The server's state in the status bar, shown while an MLIR file is active. */
export class Status implements vscode.Disposable {
  private readonly item = vscode.window.createStatusBarItem(
    "status",
    vscode.StatusBarAlignment.Right,
  );
  private readonly listeners = vscode.Disposable.from(
    vscode.window.onDidChangeActiveTextEditor(() => this.followEditor()),
    // A change of language shows as a newly opened document.
    vscode.workspace.onDidOpenTextDocument(() => this.followEditor()),
  );

  constructor() {
    this.item.name = "tensor-lsp";
    this.followEditor();
  }

  starting(): void {
    this.set("loading~spin", "The server is starting.");
  }

  running({ path, version }: FoundServer): void {
    this.set("check", `${version}\n${path}\nClick to show the log.`);
  }

  stopped(reason: string): void {
    this.set("error", `${reason}\nClick to restart.`);
    this.item.command = "tensor-lsp.restart";
    this.item.backgroundColor = new vscode.ThemeColor("statusBarItem.errorBackground");
  }

  dispose(): void {
    this.listeners.dispose();
    this.item.dispose();
  }

  private set(icon: string, tooltip: string): void {
    this.item.text = `$(${icon}) tensor-lsp`;
    this.item.tooltip = tooltip;
    this.item.command = "tensor-lsp.showLog";
    this.item.backgroundColor = undefined;
  }

  private followEditor(): void {
    const served = isServed(vscode.window.activeTextEditor);
    void vscode.commands.executeCommand("setContext", "tensor-lsp.servesActiveEditor", served);
    if (served) this.item.show();
    else this.item.hide();
  }
}
