import * as vscode from "vscode";
import {
  LanguageClient,
  MessageType,
  ShowMessageNotification,
  ShowMessageRequest,
} from "vscode-languageclient/node";
import type { LanguageClientOptions, ServerOptions } from "vscode-languageclient/node";
import { complain, inform, messageOf, sentence, warn } from "./messages";

/** The library's client, but what it would show to the user goes through `messages.ts`. */
export class Client extends LanguageClient {
  constructor(id: string, name: string, server: ServerOptions, options: LanguageClientOptions) {
    super(id, name, server, options);
    this.onNotification(ShowMessageNotification.type, ({ type, message: full }) => {
      // A notification names its source already.
      const message = full.replace(/^tensor-lsp: /, "");
      if (type === MessageType.Error) complain(message);
      else if (type === MessageType.Warning) warn(message);
      else inform(message);
    });
    // The server's one question is whether to run the repository's plugins and compiler.
    this.onRequest(ShowMessageRequest.type, async ({ message, actions = [] }) => {
      if (!vscode.workspace.isTrusted) return null;
      return (await vscode.window.showWarningMessage(sentence(message), ...actions)) ?? null;
    });
  }

  /** The library's own errors speak of connections and promises, which is for the log. */
  override error(message: string, data?: unknown): void {
    super.error(message, data, false);
  }

  /** VS Code shows some of these, such as that of a rename. */
  override handleFailedRequest<T>(
    ...args: Parameters<typeof LanguageClient.prototype.handleFailedRequest<T>>
  ): T {
    const error: unknown = args[2];
    if (error instanceof Error) error.message = messageOf(error);
    return super.handleFailedRequest(...args);
  }
}
