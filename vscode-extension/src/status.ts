import * as path from "node:path";
import * as vscode from "vscode";
import type { FoundServer } from "./discovery";
import { isServed } from "./documents";
import type { Compiler } from "./protocol";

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
  /** Set while it runs. */
  private server?: FoundServer;

  constructor() {
    this.item.name = "tensor-lsp";
    this.followEditor();
  }

  starting(): void {
    this.set("loading~spin", "The server is starting.");
  }

  running(server: FoundServer, compiler?: Compiler | null): void {
    const [program] = compiler?.command ?? [];
    const lines = [server.version, server.path];
    if (compiler && program) {
      const state = compiler.problem ? ` is not in use: ${compiler.problem}` : "";
      lines.push(`Compiler: ${compiler.command.join(" ")}${state}`);
    }
    this.set(
      compiler?.problem ? "warning" : "check",
      `${lines.join("\n")}\nClick to show the log.`,
    );
    // In this text, `$(name)` would be an icon.
    if (program) this.item.text += `: ${path.basename(program).replaceAll("$(", "$ (")}`;
    this.server = server;
  }

  /** Names the compiler of the active file. */
  showCompiler(compiler: Compiler | null): void {
    if (this.server) this.running(this.server, compiler);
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
    this.server = undefined;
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
