import * as vscode from "vscode";
import { DiffTab } from "./diffs";
import type { Diff } from "./diffs";
import { jumpTo, pointAt } from "./documents";
import { Follower } from "./follower";
import { asComment, count, plain, sentence } from "./messages";
import { explainRequest } from "./protocol";
import type { ExplainParams, Reason, Step, Trace } from "./protocol";
import type { Server } from "./server";

type Row = Step | Reason;

/** The canonicalizer's steps as a list that follows edits, and the chosen one as a diff. */
export class TraceView implements vscode.TreeDataProvider<Row>, vscode.Disposable {
  private readonly changed = new vscode.EventEmitter<undefined>();
  readonly onDidChangeTreeData = this.changed.event;
  private readonly view = vscode.window.createTreeView("tensor-lsp.trace", {
    treeDataProvider: this,
  });
  private readonly tab = new DiffTab("trace");
  private follower?: Follower<Trace>;
  private steps: Step[] = [];
  /** The steps, then the reasons. */
  private rows: Row[] = [];
  /** The list forgets its selection on Escape. */
  private chosen = 0;

  constructor(private readonly server: Server) {
    this.view.onDidChangeVisibility(() => this.follower?.schedule());
  }

  async show(params: ExplainParams): Promise<void> {
    const follower = new Follower(this.server, params, {
      isSeen: () => this.view.visible || this.tab.isSeen(),
      fetch: async ({ target, isLost, token }) => {
        const scope = isLost ? "function" : params.scope;
        const trace = await this.server.request(explainRequest, { ...target, scope }, token);
        if (scope === params.scope) return trace;
        return { ...trace, subject: `The traced op is gone. ${trace.subject}` };
      },
      update: (trace) => this.update(summarize(trace), trace.steps, trace.reasons),
      fail: (reason) => this.update(reason, [], []),
    });
    const trace = await follower.start();
    this.follower?.dispose();
    this.follower = follower;
    this.list(summarize(trace), trace.steps, trace.reasons);
    await vscode.commands.executeCommand("setContext", "tensor-lsp.hasTrace", true);
    await vscode.commands.executeCommand("tensor-lsp.trace.focus");
    if (trace.steps.length === 0) await this.tab.close();
    this.chosen = 0;
    await this.move(0);
  }

  async move(distance: number): Promise<void> {
    await this.choose(Math.max(0, Math.min(this.chosen + distance, this.rows.length - 1)));
  }

  /** On a click or Enter. */
  async open(index: number): Promise<void> {
    const row = await this.choose(index);
    if (row && "message" in row && this.follower) await jumpTo(this.follower.uri, row.range);
  }

  getChildren(parent?: Row): Row[] {
    return parent ? [] : this.rows;
  }

  getParent(): undefined {
    return undefined;
  }

  getTreeItem(row: Row): vscode.TreeItem {
    const index = this.rows.indexOf(row);
    const line = `line ${row.range.start.line + 1}`;
    const [icon, label, description] =
      "message" in row
        ? ["info", plain(row.message), line]
        : ["diff", `${index + 1}. ${row.pattern}`, plain(`${row.op}, ${line}`)];
    const item = new vscode.TreeItem(label);
    item.id = String(index);
    item.description = description;
    item.iconPath = new vscode.ThemeIcon(icon);
    item.command = { title: "Open", command: "tensor-lsp.openTraceRow", arguments: [index] };
    return item;
  }

  dispose(): void {
    this.follower?.dispose();
    this.view.dispose();
    this.changed.dispose();
  }

  private list(message: string, steps: Step[], reasons: Reason[]): void {
    this.steps = steps;
    this.rows = [...steps, ...reasons];
    this.view.message = sentence(message);
    this.changed.fire(undefined);
  }

  private async update(message: string, steps: Step[], reasons: Reason[]): Promise<void> {
    this.list(message, steps, reasons);
    if (!this.follower) return;
    // Half-typed text often has no steps for a moment, which should not cost the user the tab.
    const text = asComment(sentence(message));
    const diff = this.diffOf(Math.min(this.chosen, steps.length - 1));
    await this.tab.update(
      this.follower.uri,
      diff ?? { title: "No step", before: text, after: text },
    );
  }

  private diffOf(index: number): Diff | undefined {
    const step = this.steps[index];
    return step && { ...step, title: `Step ${index + 1} of ${this.steps.length}: ${step.pattern}` };
  }

  private async choose(index: number): Promise<Row | undefined> {
    const { follower } = this;
    this.chosen = index;
    if (!(await follower?.catchUp()) || !follower || index !== this.chosen) return undefined;
    const [row, diff] = [this.rows[index], this.diffOf(index)];
    if (!row) return undefined;
    // The diff is slow to open, and by then the user may be typing again.
    pointAt(follower.uri, row.range);
    await this.view.reveal(row, { select: true, focus: true });
    if (diff && index === this.chosen) await this.tab.show(follower.uri, diff);
    return row;
  }
}

function summarize({ subject, steps: { length }, omittedSteps }: Trace): string {
  if (omittedSteps > 0) {
    return `${subject}: the first ${length} of ${length + omittedSteps} rewrites`;
  }
  return `${subject}: ${length === 0 ? "no rewrite applies" : count(length, "rewrite")}`;
}
