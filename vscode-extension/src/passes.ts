import * as vscode from "vscode";
import type { Pass } from "./protocol";

/** What has been typed with its last name completed, and itself unless that name is unfinished. */
function itemsFor(typed: string, known: Pass[]): vscode.QuickPickItem[] {
  const [, head = "", word = ""] = /^(|.*[,( ])(?=[^,( ]*$)-*([\w-]*)$/.exec(typed) ?? [typed, "{"];
  const lead = typed.slice(0, typed.length - word.length);
  const isInOptions = /\{[^}]*$/.test(head);
  const matches = isInOptions ? [] : known.filter(({ name }) => name.includes(word));
  const completions = matches
    .filter(({ name }) => name !== word)
    .map(({ name, summary }) => ({ label: lead + name, description: summary, alwaysShow: true }));
  if (completions.length > 0 && completions.length === matches.length) return completions;
  return [{ label: typed, description: "Run these passes", alwaysShow: true }, ...completions];
}

/** Asks for a pass pipeline. Choosing a name completes it, and choosing what is typed ends. */
export function askForPasses(known: Pass[], initial: string): Promise<string | undefined> {
  const input = vscode.window.createQuickPick();
  const fill = (typed: string): void => {
    input.items = itemsFor(typed, known);
  };
  input.title = "Preview a pass pipeline";
  input.placeholder = "Passes (cse,canonicalize), a nested pipeline, or flags of mlir-opt";
  fill((input.value = initial));
  input.onDidChangeValue(fill);
  input.show();
  return new Promise<string | undefined>((resolve) => {
    input.onDidHide(() => resolve(undefined));
    input.onDidAccept(() => {
      const chosen = input.selectedItems[0]?.label ?? input.value;
      if (chosen === input.value) resolve(chosen);
      else fill((input.value = chosen));
    });
  }).finally(() => input.dispose());
}
