import * as vscode from "vscode";
import { atCursor, isServed, jumpTo } from "./documents";
import type { DataflowNode, FromWebview, ToWebview } from "./graph";
import { messageOf, reportingErrors } from "./messages";
import { dataflowRequest } from "./protocol";
import type { Server } from "./server";

const settleMilliseconds = 200;
const initialDepth = 3;

function page(webview: vscode.Webview, assets: vscode.Uri): string {
  const asset = (name: string): string =>
    webview.asWebviewUri(vscode.Uri.joinPath(assets, name)).toString();
  const policy = `default-src 'none'; style-src ${webview.cspSource}; script-src ${webview.cspSource}`;
  return `<!DOCTYPE html>
<html lang="en">
<head>
  <meta charset="UTF-8">
  <meta http-equiv="Content-Security-Policy" content="${policy}">
  <link rel="stylesheet" href="${asset("style.css")}">
  <title>Dataflow</title>
</head>
<body>
  <header>
    <label>Depth <input id="depth" type="range" min="1" max="10" value="${initialDepth}"></label>
    <span role="group" aria-label="Zoom">
      <button id="out" title="Zoom out" aria-label="Zoom out">−</button>
      <button id="in" title="Zoom in" aria-label="Zoom in">+</button>
      <button id="fit" title="Fit the panel">Fit</button>
    </span>
    <span class="key folds">cast that folds</span>
    <span class="key folded">folded type</span>
  </header>
  <p id="notice" role="status"></p>
  <main></main>
  <script src="${asset("main.js")}"></script>
</body>
</html>`;
}

async function jumpToNode(uri: vscode.Uri, node: DataflowNode): Promise<void> {
  if (!node.members) return jumpTo(uri, node.range);
  const items = node.members.map(({ kind, label, names, range }) => ({
    label: kind === "argument" || names.length === 0 ? label : `${names.join(", ")} = ${label}`,
    description: `line ${range.start.line + 1}`,
    range,
  }));
  const title =
    items.length === node.count ? "Go to" : `Go to (${items.length} of ${node.count ?? 0})`;
  const chosen = await vscode.window.showQuickPick(items, { title, matchOnDescription: true });
  if (chosen) await jumpTo(uri, chosen.range);
}

/** A picture of the dataflow that follows the cursor. */
export class DataflowPanel implements vscode.Disposable {
  private panel?: vscode.WebviewPanel;
  private editor?: vscode.TextEditor;
  /** The document in the picture, which lags behind `editor` while a request is out. */
  private drawn?: { document: vscode.TextDocument; version: number };
  private depth = initialDepth;
  private timer?: NodeJS.Timeout;
  private latestRequest = 0;

  constructor(
    private readonly server: Server,
    private readonly extension: vscode.Uri,
  ) {}

  show(editor: vscode.TextEditor): void {
    if (this.panel) this.panel.reveal(undefined, true);
    else this.panel = this.createPanel();
    this.follow(editor);
  }

  dispose(): void {
    this.panel?.dispose();
  }

  private createPanel(): vscode.WebviewPanel {
    const assets = vscode.Uri.joinPath(this.extension, "dist", "webview");
    const panel = vscode.window.createWebviewPanel(
      "tensor-lsp.dataflow",
      "Dataflow",
      { viewColumn: vscode.ViewColumn.Beside, preserveFocus: true },
      { enableScripts: true, localResourceRoots: [assets] },
    );
    const listeners = vscode.Disposable.from(
      panel.webview.onDidReceiveMessage((message: FromWebview) => this.receive(message)),
      this.server.onDidStart(() => this.follow(this.editor)),
      vscode.window.onDidChangeActiveTextEditor((editor) => this.follow(editor)),
      vscode.window.onDidChangeTextEditorSelection(({ textEditor }) => this.follow(textEditor)),
      vscode.workspace.onDidChangeTextDocument(({ document }) => {
        if (document === this.editor?.document) this.follow(this.editor);
      }),
    );
    panel.onDidDispose(() => {
      listeners.dispose();
      clearTimeout(this.timer);
      this.panel = undefined;
    });
    panel.webview.html = page(panel.webview, assets);
    return panel;
  }

  private receive(message: FromWebview): void {
    const { drawn } = this;
    if (message.kind === "draw") {
      this.depth = message.depth;
      void this.draw();
    } else if (drawn && drawn.version === drawn.document.version) {
      void reportingErrors(() => jumpToNode(drawn.document.uri, message.node));
    }
  }

  private follow(editor: vscode.TextEditor | undefined): void {
    if (!isServed(editor)) return;
    this.editor = editor;
    clearTimeout(this.timer);
    this.timer = setTimeout(() => void this.draw(), settleMilliseconds);
  }

  private async draw(): Promise<void> {
    const { editor } = this;
    if (!editor || !this.panel?.visible) return;
    const request = ++this.latestRequest;
    const { document } = editor;
    const { version } = document;
    const message = await this.fetch(editor);
    if (request !== this.latestRequest || version !== document.version) return;
    this.drawn = { document, version };
    await this.post(message);
  }

  private async post(message: ToWebview): Promise<void> {
    await this.panel?.webview.postMessage(message);
  }

  private async fetch(editor: vscode.TextEditor): Promise<ToWebview> {
    try {
      const params = { ...atCursor(editor), depth: this.depth };
      const graph = await this.server.ask(dataflowRequest, params);
      if (graph) return { kind: "graph", graph };
      return { kind: "notice", text: "Put the cursor on an op or a value." };
    } catch (error) {
      return { kind: "notice", text: messageOf(error) };
    }
  }
}
