import * as vscode from "vscode";
import { Anchor } from "./anchor";
import type { Place } from "./anchor";
import { messageOf, reportingErrors } from "./messages";
import type { Target } from "./protocol";
import type { Server } from "./server";

const settleMilliseconds = 300;

export interface Question {
  target: Target;
  document: vscode.TextDocument;
  /** Whether the line that the user pointed at is gone. `target` is then its function. */
  isLost: boolean;
  token?: vscode.CancellationToken;
}

export interface LiveView<Result> {
  fetch(question: Question): Promise<Result>;
  update(result: Result): Promise<void>;
  fail(reason: string): Promise<void>;
  isSeen(): boolean;
}

function linesOf(document: vscode.TextDocument): string[] {
  return document.getText().split(/\r?\n/);
}

/** Keeps a view in step with a place in a document. A hidden view catches up when it shows. */
export class Follower<Result> implements vscode.Disposable {
  uri: vscode.Uri;
  private anchor?: Anchor;
  /** Counts what has outdated the view, and how much of that it has been fetched for. */
  private changes = 0;
  private fetched = 0;
  private refreshing = Promise.resolve();
  private pending?: vscode.CancellationTokenSource;
  private timer?: NodeJS.Timeout;
  private readonly listeners: vscode.Disposable;

  constructor(
    server: Server,
    private readonly target: Target,
    private readonly view: LiveView<Result>,
  ) {
    this.uri = vscode.Uri.parse(target.textDocument.uri);
    this.listeners = vscode.Disposable.from(
      vscode.workspace.onDidChangeTextDocument((event) => this.noticeEdit(event)),
      vscode.workspace.onDidRenameFiles((event) => this.noticeRename(event)),
      vscode.workspace.onDidCloseTextDocument((document) => this.noticeClose(document)),
      vscode.window.tabGroups.onDidChangeTabs(() => this.schedule()),
      server.onDidStart(() => this.outdate()),
    );
  }

  /** The first result. If there is none, it follows nothing. */
  async start(): Promise<Result> {
    try {
      const document = await vscode.workspace.openTextDocument(this.uri);
      const { position } = this.target;
      if (position) {
        this.anchor = new Anchor();
        this.settle(document, new vscode.Position(position.line, position.character));
        this.anchor.remember(linesOf(document), position.line);
      }
      return await this.view.fetch({ target: this.target, document, isLost: false });
    } catch (error) {
      this.dispose();
      throw error;
    }
  }

  schedule(): void {
    clearTimeout(this.timer);
    this.timer = setTimeout(() => {
      if (this.view.isSeen()) void this.catchUp();
    }, settleMilliseconds);
  }

  /** Says if the view now shows the present text. */
  async catchUp(): Promise<boolean> {
    const { changes } = this;
    if (this.fetched !== changes) this.refreshing = reportingErrors(() => this.refresh());
    await this.refreshing;
    return changes === this.changes;
  }

  dispose(): void {
    this.listeners.dispose();
    clearTimeout(this.timer);
    this.pending?.cancel();
    this.fetched = ++this.changes;
  }

  private async refresh(): Promise<void> {
    const changes = (this.fetched = this.changes);
    const { token } = (this.pending = new vscode.CancellationTokenSource());
    try {
      const document = await this.reopen();
      const position = this.anchor && this.locate(this.anchor, document);
      const target = { textDocument: { uri: this.uri.toString() }, position };
      const isLost = this.anchor?.isLost ?? false;
      const result = await this.view.fetch({ target, document, isLost, token });
      if (changes === this.changes) await this.view.update(result);
    } catch (error) {
      if (changes === this.changes) await this.view.fail(messageOf(error));
    }
  }

  /** For an untitled document that is closed, VS Code would make a new one. */
  private async reopen(): Promise<vscode.TextDocument> {
    const isOpen = vscode.workspace.textDocuments.some(
      ({ uri }) => uri.toString() === this.uri.toString(),
    );
    if (!isOpen && this.uri.scheme === "untitled") throw new Error("the source has been closed");
    return vscode.workspace.openTextDocument(this.uri);
  }

  private locate(anchor: Anchor, document: vscode.TextDocument): Place {
    const lines = linesOf(document);
    const { line, character } = anchor.isLost
      ? anchor.seek(lines)
      : document.positionAt(anchor.offset);
    if (!anchor.isLost) {
      this.settle(document, new vscode.Position(line, character));
      anchor.remember(lines, line);
    }
    return { line, character };
  }

  /** Of the file, or of a folder above it. */
  private noticeRename({ files }: vscode.FileRenameEvent): void {
    const uri = this.uri.toString();
    const moved = files.find(({ oldUri }) => `${uri}/`.startsWith(`${oldUri.toString()}/`));
    if (!moved) return;
    this.uri = vscode.Uri.parse(
      moved.newUri.toString() + uri.slice(moved.oldUri.toString().length),
    );
    this.outdate();
  }

  /** No edits are told of a closed document, so its text may be any when it opens again. */
  private noticeClose(document: vscode.TextDocument): void {
    if (document.uri.toString() !== this.uri.toString()) return;
    if (this.anchor) this.anchor.isLost = true;
    this.outdate();
  }

  private noticeEdit({ document, contentChanges }: vscode.TextDocumentChangeEvent): void {
    if (document.uri.toString() !== this.uri.toString() || contentChanges.length === 0) return;
    const { anchor } = this;
    for (const change of contentChanges) anchor?.move(change);
    if (anchor && !anchor.isLost) this.settle(document, document.positionAt(anchor.offset));
    this.outdate();
  }

  private settle(document: vscode.TextDocument, position: vscode.Position): void {
    const { text, range } = document.lineAt(position);
    this.anchor?.place(document.offsetAt(position), text, document.offsetAt(range.start));
  }

  private outdate(): void {
    ++this.changes;
    this.pending?.cancel();
    this.schedule();
  }
}
