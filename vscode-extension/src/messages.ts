import * as vscode from "vscode";

/** A button of a notification: its label, then the command to run and that command's arguments. */
export type Button = [label: string, command: string, ...args: unknown[]];

/** Notifications turn `[text](command:...)` into a link, and ours quote the user's files. */
function withoutLinks(text: string): string {
  return text.replaceAll("](", "]\u200b(");
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

export function inform(text: string): void {
  void vscode.window.showInformationMessage(withoutLinks(text));
}

export function complain(text: string, ...buttons: Button[]): void {
  const items = buttons.map(([title, command, ...args]) => ({ title, command, args }));
  void vscode.window
    .showErrorMessage(withoutLinks(`tensor-lsp: ${text}`), ...items)
    .then((item) => item && vscode.commands.executeCommand(item.command, ...item.args));
}

/** Runs what the user asked for, and tells them if it fails. */
export async function reportingErrors(work: () => unknown): Promise<void> {
  try {
    await work();
  } catch (error) {
    if (!(error instanceof vscode.CancellationError)) complain(messageOf(error));
  }
}
