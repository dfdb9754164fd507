// All that the extension tells the user goes through here.

import * as vscode from "vscode";

/** A button of a notification: its label, and what it does. */
export type Button = [label: string, run: () => unknown];

export const log = vscode.window.createOutputChannel("tensor-lsp", { log: true });

export function commandButton(label: string, command: string, ...args: unknown[]): Button {
  return [label, () => vscode.commands.executeCommand(command, ...args)];
}

/**
 * For notifications and lists. They show backticks as they are, but turn `[text](command:...)`
 * into a link, and ours quote the user's files.
 */
export function plain(text: string): string {
  return text.replaceAll(/`([^`]*)`/g, "'$1'").replaceAll("](", "]\u200b(");
}

export function sentence(text: string): string {
  return plain(text).replace(/^[a-z](?=[a-z]* )/, (first) => first.toUpperCase());
}

/** For a view that can show only MLIR. */
export function asComment(text: string): string {
  return `${text.replaceAll(/^/gm, "// ")}\n`;
}

export function count(number: number, noun: string): string {
  return `${number} ${noun}${number === 1 ? "" : "s"}`;
}

export function messageOf(error: unknown): string {
  if (!(error instanceof Error)) return sentence(String(error));
  if (![TypeError, RangeError, ReferenceError].some((bug) => error instanceof bug)) {
    return sentence(error.message);
  }
  log.error(error);
  return "The extension has a fault. The tensor-lsp log has the details.";
}

function notify(level: "Information" | "Warning" | "Error", text: string, buttons: Button[]): void {
  const items = buttons.map(([title, run]) => ({ title, run }));
  void vscode.window[`show${level}Message`](sentence(text), ...items).then(
    (item) => item && reportingErrors(item.run),
  );
}

export function inform(text: string, ...buttons: Button[]): void {
  notify("Information", text, buttons);
}

export function warn(text: string, ...buttons: Button[]): void {
  notify("Warning", text, buttons);
}

export function complain(text: string, ...buttons: Button[]): void {
  notify("Error", text, buttons);
}

/** Shows the first of the server's remarks on a result, and logs them all. */
export function showNotes(notes: string[]): void {
  const [first, ...rest] = notes;
  for (const note of notes) log.info(note);
  if (first === undefined) return;
  if (rest.length === 0) warn(first);
  else warn(`${first} (and ${rest.length} more)`, ["Show All", () => log.show(true)]);
}

/** Runs what the user asked for, and tells them if it fails. */
export async function reportingErrors(work: () => unknown): Promise<void> {
  try {
    await work();
  } catch (error) {
    if (!(error instanceof vscode.CancellationError)) complain(messageOf(error));
  }
}
