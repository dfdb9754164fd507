import * as vscode from "vscode";
import { atCursor, jumpTo } from "./documents";
import { plain } from "./messages";
import { followOpRequest } from "./protocol";
import type { Server } from "./server";

const messageMilliseconds = 10_000;

/** Goes to the op at the cursor in the nearest section of a pass dump that changes it. */
export async function followOp(
  server: Server,
  editor: vscode.TextEditor,
  direction: "previous" | "next",
): Promise<void> {
  const found = await server.request(followOpRequest, { ...atCursor(editor), direction });
  await jumpTo(vscode.Uri.parse(found.uri), found.range);
  // The status bar would show an icon for `$(name)`.
  const message = plain(found.message).replaceAll("$(", "\\$(");
  vscode.window.setStatusBarMessage(message, messageMilliseconds);
}
