import assert from "node:assert/strict";
import * as fs from "node:fs";
import * as path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { writeFile } from "../extension.mjs";
import { scenario } from "../scenario.mjs";
import { eventually, until } from "../workbench.mjs";

const typed = fs.readFileSync(path.join(import.meta.dirname, "../../typed.mlir"), "utf8");
const suggestions = ".suggest-widget.visible .monaco-list-row";
const timeToSuggest = 400;
const timeToClose = 5_000;

/** The editor does the indenting. */
const linesOf = (text) => text.split("\n").map((line) => line.trim());

/** Ends with a `.mlir` file that is empty, and a server that answers for it. */
async function startTyping(code) {
  await code.open("empty.mlir", /^$/);
  await until(
    async () => {
      await code.press("Escape");
      await code.page.locator(".editor-group-container .view-lines").first().click();
      await code.press("Control+a", "Delete");
      await code.page.keyboard.type("arith.addui_e", { delay: 20 });
    },
    code.shows(suggestions, /arith\.addui_extended/),
  );
  await code.press("Tab");
  await code.saves("empty.mlir", "arith.addui_extended");
  await code.press("Control+a", "Delete");
}

async function typeFunctions(code) {
  await startTyping(code);
  for (const line of linesOf(typed.trimEnd())) {
    // The editor has closed the brace, on the line below.
    if (line === "}") await code.press("Control+Shift+K", "End");
    else await code.page.keyboard.type(line, { delay: 10 });
    await sleep(timeToSuggest);
    // On a busy machine, the list for the key before may still be open.
    const closes = async () => assert.equal(await code.count(suggestions), 0);
    await eventually(closes, timeToClose).catch(() => {});
    await code.press("Enter");
  }
  await code.page.keyboard.type("// end");
  await until(
    () => code.press("Control+s"),
    () => assert.match(code.read("empty.mlir"), /\/\/ end/),
  );
  assert.deepEqual(linesOf(code.read("empty.mlir")), linesOf(`${typed}// end`));
  await eventually(async () => assert.equal(await code.count(".squiggly-error"), 0));
}

/** Keys that come at once leave no time to ask the server, so the editor filters its old list. */
async function typePastSuggestion(code) {
  const start = "func.func @f(%x: tensor<f32>) -> tensor<f32> { return %x : ";
  await until(
    async () => {
      await code.press("Escape", "Control+a", "Delete");
      await code.page.keyboard.insertText(start);
      await code.page.keyboard.type("te", { delay: 20 });
    },
    code.shows(suggestions, /tensor<f32>/),
  );
  await code.page.keyboard.insertText("nsor<f32>");
  await code.sees(".view-line", /: tensor<f32>\}?$/);
  await eventually(async () => assert.equal(await code.count(suggestions), 0));
}

const prepare = (workspace) => writeFile(path.join(workspace, "empty.mlir"), "");
const acceptOnEnter = { "[mlir]": { "editor.acceptSuggestionOnEnter": "on" } };

scenario("leaves typed text as it is", { prepare }, { "typed by default": typeFunctions });
scenario(
  "leaves typed text as it is where Enter accepts a suggestion",
  { prepare, settings: acceptOnEnter },
  { "typed with Enter accepting": typeFunctions, "typed past a suggestion": typePastSuggestion },
);
