import * as path from "node:path";
import * as vscode from "vscode";
import {
  CloseAction,
  ErrorAction,
  LanguageClient,
  RevealOutputChannelOn,
  ShowMessageRequest,
} from "vscode-languageclient/node";
import type { Middleware, RequestParam, RequestType } from "vscode-languageclient/node";
import { findServer } from "./discovery";
import type { FoundServer } from "./discovery";
import { servedDocuments } from "./documents";
import { complain, messageOf } from "./messages";
import type { Button } from "./messages";
import { initializationOptions, section, serverSearch } from "./settings";
import type { Status } from "./status";

const restartButton: Button = ["Restart", "tensor-lsp.restart"];
const logButton: Button = ["Show Log", "tensor-lsp.showLog"];
const settingButton: Button = [
  "Open Setting",
  "workbench.action.openSettings",
  "tensor-lsp.serverPath",
];

/** The life of the one server process of this window. */
export class Server {
  readonly log = vscode.window.createOutputChannel("tensor-lsp", { log: true });
  /** Filled in by the features that take over one of the server's commands. */
  readonly clientCommands = new Map<string, (argument: never) => Promise<void>>();
  /** Each start and stop waits for the one before it. */
  private current: Promise<LanguageClient | undefined> = Promise.resolve(undefined);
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
    this.launch = this.describeLaunch();
    this.current = this.stop().then(() => this.start());
    await this.current;
  }

  async stop(): Promise<void> {
    const client = await this.current;
    await client?.dispose().catch((error: unknown) => this.log.warn(messageOf(error)));
  }

  async client(): Promise<LanguageClient> {
    const client = await this.current;
    if (!client?.isRunning()) {
      throw new Error('The server is not running. Run "tensor-lsp: Restart Server".');
    }
    return client;
  }

  /** Sends a request, with a spinner in the status bar until it is answered. */
  async request<P, R>(type: RequestType<P, R, void>, params: RequestParam<P>): Promise<R> {
    const client = await this.client();
    const progress = { location: vscode.ProgressLocation.Window, title: "tensor-lsp" };
    return vscode.window.withProgress(progress, () => client.sendRequest(type, params));
  }

  private describeLaunch(): string {
    return JSON.stringify([serverSearch(this.context), initializationOptions()]);
  }

  private async start(): Promise<LanguageClient | undefined> {
    this.status.starting();
    try {
      const found = await findServer(serverSearch(this.context));
      this.log.info(`Starting ${found.path}: ${found.version}`);
      const client = this.createClient(found);
      await client.start();
      this.status.running(found);
      return client;
    } catch (error) {
      this.fail(messageOf(error), settingButton, logButton);
      return undefined;
    }
  }

  private fail(reason: string, ...buttons: Button[]): void {
    this.log.error(reason);
    this.status.stopped(reason);
    complain(reason, ...buttons);
  }

  private createClient(found: FoundServer): LanguageClient {
    const executable = { command: found.path, options: { cwd: path.dirname(found.path) } };
    const client: LanguageClient = new LanguageClient(section, "tensor-lsp", executable, {
      documentSelector: servedDocuments,
      initializationOptions: initializationOptions(),
      outputChannel: this.log,
      revealOutputChannelOn: RevealOutputChannelOn.Never,
      middleware: this.middleware(),
      errorHandler: {
        error: () => ({ action: ErrorAction.Continue, handled: true }),
        // The server outlives crashes in MLIR by itself, so a blind restart would not help.
        closed: () => {
          if (client.isRunning()) {
            this.fail("The server stopped. Restart it, or see the log.", restartButton, logButton);
          }
          return { action: CloseAction.DoNotRestart, handled: true };
        },
      },
    });
    // The server's one question is whether to load the repository's plugins.
    if (!vscode.workspace.isTrusted) client.onRequest(ShowMessageRequest.type, () => null);
    return client;
  }

  private middleware(): Middleware {
    return {
      executeCommand: (command, args, next): unknown => {
        const handler = this.clientCommands.get(command);
        return handler ? handler(args[0] as never) : next(command, args);
      },
    };
  }
}
