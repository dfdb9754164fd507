import * as vscode from "vscode";
import type { Diffs } from "./diffs";
import { jumpTo } from "./documents";
import { reportingErrors } from "./messages";
import { explainRequest } from "./protocol";
import type { ExplainParams, Reason, Step } from "./protocol";
import type { Server } from "./server";

type Row = Step | Reason;

/** The canonicalizer's steps as a list. Selecting one shows what it changed in the diff editor. */
export class TraceView implements vscode.TreeDataProvider<Row>, vscode.Disposable {
  private readonly changed = new vscode.EventEmitter<undefined>();
  readonly onDidChangeTreeData = this.changed.event;
  private readonly view = vscode.window.createTreeView("tensor-lsp.trace", {
    treeDataProvider: this,
  });
  private steps: Step[] = [];
  private reasons: Reason[] = [];
  /** The step in the diff editor. The list forgets its selection on Escape. */
  private shown = 0;
  private source?: vscode.Uri;

  constructor(
    private readonly server: Server,
    private readonly diffs: Diffs,
  ) {
    this.view.onDidChangeSelection(({ selection: [row] }) => {
      if (row) void reportingErrors(() => this.open(row));
    });
  }

  async show(params: ExplainParams): Promise<void> {
    const trace = await this.server.request(explainRequest, params);
    this.source = vscode.Uri.parse(params.textDocument.uri);
    this.steps = trace.steps;
    this.reasons = trace.reasons;
    this.view.message = `${trace.subject}: ${summarize(trace.steps.length, trace.omittedSteps)}`;
    this.changed.fire(undefined);
    await vscode.commands.executeCommand("setContext", "tensor-lsp.hasTrace", true);
    await vscode.commands.executeCommand("tensor-lsp.trace.focus");
    await this.select(0);
  }

  async move(distance: number): Promise<void> {
    await this.select(this.shown + distance);
  }

  getChildren(parent?: Row): Row[] {
    return parent ? [] : [...this.steps, ...this.reasons];
  }

  getParent(): undefined {
    return undefined;
  }

  getTreeItem(row: Row): vscode.TreeItem {
    const line = `line ${row.range.start.line + 1}`;
    if ("message" in row) return treeItem("info", row.message, line);
    return treeItem("diff", `${this.steps.indexOf(row) + 1}. ${row.pattern}`, `${row.op}, ${line}`);
  }

  dispose(): void {
    this.view.dispose();
    this.changed.dispose();
  }

  private async select(index: number): Promise<void> {
    const step = this.steps[index];
    if (step) await this.view.reveal(step, { select: true, focus: true });
  }

  private async open(row: Row): Promise<void> {
    if ("message" in row) {
      if (this.source) await jumpTo(this.source, row.range);
      return;
    }
    this.shown = this.steps.indexOf(row);
    const title = `Step ${this.shown + 1} of ${this.steps.length}: ${row.pattern}`;
    await this.diffs.show(title, row.before, row.after, { preserveFocus: true, preview: true });
  }
}

function summarize(shown: number, omitted: number): string {
  if (omitted > 0) return `the first ${shown} of ${shown + omitted} rewrites`;
  if (shown === 0) return "no rewrite applies";
  return shown === 1 ? "1 rewrite" : `${shown} rewrites`;
}

function treeItem(icon: string, label: string, description: string): vscode.TreeItem {
  const item = new vscode.TreeItem(label);
  item.description = description;
  item.iconPath = new vscode.ThemeIcon(icon);
  return item;
}
