import * as path from "node:path";
import * as vscode from "vscode";
import {
  CloseAction,
  ErrorAction,
  ErrorCodes,
  LSPErrorCodes,
  ResponseError,
  RevealOutputChannelOn,
} from "vscode-languageclient/node";
import type { Middleware, RequestParam, RequestType } from "vscode-languageclient/node";
import { Client } from "./client";
import { findServer } from "./discovery";
import type { FoundServer } from "./discovery";
import { servedDocuments } from "./documents";
import { commandButton, complain, log, messageOf } from "./messages";
import type { Button } from "./messages";
import { initializationOptions, section, serverSearch } from "./settings";
import type { Status } from "./status";

const restartButton = commandButton("Restart", "tensor-lsp.restart");
const logButton = commandButton("Show Log", "tensor-lsp.showLog");
const settingButton = commandButton(
  "Open Setting",
  "workbench.action.openSettings",
  "tensor-lsp.serverPath",
);

const maxRevivals = 3;
const revivalMinutes = 10;

/** The protocol's own failures, in the user's words. */
const failures = new Map<unknown, string>([
  [LSPErrorCodes.ContentModified, "The file changed meanwhile. Try again."],
  [ErrorCodes.PendingResponseRejected, "The server stopped before it answered."],
  [ErrorCodes.MessageWriteError, "The server stopped before it answered."],
  [ErrorCodes.MethodNotFound, "The server is older than the extension. Update it."],
]);

function translate(error: unknown): unknown {
  const text = error instanceof ResponseError && failures.get(error.code);
  return text ? new Error(text) : error;
}

/** The life of the one server process of this window. */
export class Server {
  /** Filled in by the features that take over a part of the protocol. */
  readonly middleware: Middleware = {};
  private readonly started = new vscode.EventEmitter<void>();
  readonly onDidStart = this.started.event;
  /** The times at which it has died since the user last started it. */
  private deaths: number[] = [];
  /** Each start and stop waits for the one before it. */
  private current: Promise<Client | undefined> = Promise.resolve(undefined);
  private launch = "";

  constructor(
    private readonly context: vscode.ExtensionContext,
    private readonly status: Status,
  ) {}

  /** The server reads its settings only as it starts. */
  async followSettings(): Promise<void> {
    if (this.describeLaunch() !== this.launch) await this.restart();
  }

  async restart(): Promise<void> {
    this.deaths = [];
    await this.relaunch();
  }

  async stop(): Promise<void> {
    const client = await this.current;
    await client?.dispose().catch((error: unknown) => log.warn(messageOf(error)));
  }

  async client(): Promise<Client> {
    const client = await this.current;
    if (!client?.isRunning()) {
      throw new Error('The server is not running. Run "tensor-lsp: Restart Server".');
    }
    return client;
  }

  /** Sends a request, with a spinner in the status bar until it is answered. */
  async ask<P, R>(
    type: RequestType<P, R, void>,
    params: RequestParam<P>,
    token?: vscode.CancellationToken,
  ): Promise<R | null> {
    const client = await this.client();
    const progress = { location: vscode.ProgressLocation.Window, title: "tensor-lsp" };
    try {
      return await vscode.window.withProgress(progress, () =>
        client.sendRequest(type, params, token),
      );
    } catch (error) {
      throw translate(error);
    }
  }

  /** For a request that gives null only about a document that the server does not have. */
  async request<P, R>(
    type: RequestType<P, R, void>,
    params: RequestParam<P>,
    token?: vscode.CancellationToken,
  ): Promise<R> {
    const result = await this.ask(type, params, token);
    if (result === null) throw new Error("This file is not open as MLIR.");
    return result;
  }

  private async relaunch(): Promise<void> {
    this.launch = this.describeLaunch();
    this.current = this.stop().then(() => this.start());
    if (await this.current) this.started.fire();
  }

  private revive(): void {
    const now = Date.now();
    this.deaths = [...this.deaths.filter((time) => now - time < revivalMinutes * 60_000), now];
    if (this.deaths.length > maxRevivals) {
      const reason = `The server stopped ${this.deaths.length} times in ${revivalMinutes} minutes, so it stays off.`;
      this.fail(reason, restartButton, logButton);
    } else {
      log.warn("The server stopped, and starts again.");
      void this.relaunch();
    }
  }

  private describeLaunch(): string {
    return JSON.stringify([serverSearch(this.context), initializationOptions()]);
  }

  private async start(): Promise<Client | undefined> {
    this.status.starting();
    try {
      const found = await findServer(serverSearch(this.context));
      log.info(`Starting ${found.path}: ${found.version}`);
      const client = this.createClient(found);
      await client.start();
      this.status.running(found);
      return client;
    } catch (error) {
      this.fail(messageOf(translate(error)), settingButton, logButton);
      return undefined;
    }
  }

  private fail(reason: string, ...buttons: Button[]): void {
    log.error(reason);
    this.status.stopped(reason);
    complain(reason, ...buttons);
  }

  private createClient(found: FoundServer): Client {
    const executable = { command: found.path, options: { cwd: path.dirname(found.path) } };
    const client: Client = new Client(section, "tensor-lsp", executable, {
      documentSelector: servedDocuments,
      initializationOptions: initializationOptions(),
      outputChannel: log,
      revealOutputChannelOn: RevealOutputChannelOn.Never,
      middleware: this.middleware,
      initializationFailedHandler: () => false,
      errorHandler: {
        error: () => ({ action: ErrorAction.Continue, handled: true }),
        closed: () => {
          // The client first has to clear away what it has registered.
          if (client.isRunning()) setImmediate(() => this.revive());
          return { action: CloseAction.DoNotRestart, handled: true };
        },
      },
    });
    return client;
  }
}
