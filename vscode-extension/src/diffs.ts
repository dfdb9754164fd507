import * as path from "node:path";
import * as vscode from "vscode";
import { editorOf } from "./documents";

export interface Diff {
  title: string;
  before: string;
  after: string;
}

const scheme = "tensor-lsp-snapshot";
const texts = new Map<string, string>();
const changed = new vscode.EventEmitter<vscode.Uri>();
let opened = 0;

/** The sides of our diffs are read-only documents that live until they are closed. */
export function registerSnapshots(): vscode.Disposable {
  return vscode.Disposable.from(
    vscode.workspace.registerTextDocumentContentProvider(scheme, {
      onDidChange: changed.event,
      provideTextDocumentContent: (uri) =>
        texts.get(uri.toString()) ?? "// This preview has expired.\n",
    }),
    vscode.workspace.onDidCloseTextDocument(({ uri }) => texts.delete(uri.toString())),
  );
}

function firstDifference({ before, after }: Diff): vscode.Position {
  let [line, lineStart, offset] = [0, 0, 0];
  for (; offset < after.length && before[offset] === after[offset]; ++offset) {
    if (after[offset] === "\n") [line, lineStart] = [line + 1, offset + 1];
  }
  return offset === before.length
    ? new vscode.Position(0, 0)
    : new vscode.Position(line, offset - lineStart);
}

function rightSideOf({ input }: vscode.Tab): vscode.Uri | undefined {
  return input instanceof vscode.TabInputTextDiff ? input.modified : undefined;
}

/** The one diff of a view, beside its source. It never takes the focus. */
export class DiffTab {
  private current?: { title: string; left: vscode.Uri; right: vscode.Uri };
  /** Each change waits for the one before it. */
  private queue = Promise.resolve();

  constructor(private readonly name: string) {}

  isSeen(): boolean {
    return this.tabs().some(({ isActive }) => isActive);
  }

  /** Brings it to the front, at its first change. */
  show(source: vscode.Uri, diff: Diff): Promise<void> {
    return this.enqueue(() => this.open(source, diff));
  }

  /** Leaves the user's place in it. A hidden diff closes, so that it cannot show old text. */
  update(source: vscode.Uri, diff: Diff): Promise<void> {
    return this.enqueue(async () => {
      if (!this.isSeen()) await vscode.window.tabGroups.close(this.tabs(), true);
      else if (diff.title === this.current?.title) this.fill(diff);
      else await this.open(source, diff);
    });
  }

  close(): Promise<void> {
    return this.enqueue(async () => {
      await vscode.window.tabGroups.close(this.tabs(), true);
    });
  }

  private enqueue(work: () => Promise<void>): Promise<void> {
    return (this.queue = this.queue.then(work, work));
  }

  private tabs(): vscode.Tab[] {
    return vscode.window.tabGroups.all
      .flatMap(({ tabs }) => tabs)
      .filter((tab) => rightSideOf(tab)?.toString().startsWith(`${scheme}://${this.name}/`));
  }

  /** VS Code makes a group active that is named by its number, even if it gets no focus. */
  private chooseColumn(source: vscode.Uri): number {
    const column = this.tabs()[0]?.group.viewColumn ?? (editorOf(source)?.viewColumn ?? 1) + 1;
    const isBeside = column - 1 === vscode.window.tabGroups.activeTabGroup.viewColumn.valueOf();
    return isBeside ? vscode.ViewColumn.Beside : column;
  }

  private fill({ before, after }: Diff): void {
    if (!this.current) return;
    const { left, right } = this.current;
    texts.set(left.toString(), before).set(right.toString(), after);
    changed.fire(left);
    changed.fire(right);
  }

  /** A tab's title cannot change, so a new tab takes the old one's place. */
  private async open(source: vscode.Uri, diff: Diff): Promise<void> {
    const file = `/${path.posix.basename(source.path, ".mlir")}.mlir`;
    const side = (): vscode.Uri =>
      vscode.Uri.from({ scheme, authority: this.name, path: file, query: String(++opened) });
    const [left, right] = [side(), side()];
    this.current = { title: diff.title, left, right };
    this.fill(diff);

    const change = firstDifference(diff);
    const viewColumn = this.chooseColumn(source);
    const selection = new vscode.Range(change, change);
    const options = { viewColumn, selection, preview: false, preserveFocus: true };
    await vscode.commands.executeCommand("vscode.diff", left, right, diff.title, options);
    const old = this.tabs().filter((tab) => rightSideOf(tab)?.query !== right.query);
    await vscode.window.tabGroups.close(old, true);
    // In a long line, some of what follows the change should show too.
    editorOf(right)?.revealRange(new vscode.Range(change, change.translate(0, 30)));
  }
}
