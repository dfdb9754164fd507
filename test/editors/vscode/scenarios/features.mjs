import assert from "node:assert/strict";
import * as path from "node:path";
import { writeFile } from "../extension.mjs";
import { addBytecode, scenario } from "../scenario.mjs";
import { ensure, eventually, until } from "../workbench.mjs";

const changedLines = ".monaco-diff-editor .editor.modified .view-line";

function runAt(code, word, command, effect) {
  return until(async () => {
    await code.openModel();
    await code.click(word);
    await code.run(`tensor-lsp: ${command}`);
  }, effect);
}

function openQuickFixes(code) {
  return ensure(
    async () => {
      await code.click("tensor.cast");
      await code.press("Control+Period");
    },
    code.shows(".action-widget .action.focused", /^Fold/),
  );
}

const steps = {
  async squiggle(code) {
    await code.openModel();
    await code.seesSquiggle();
  },
  async "inlay hint"(code) {
    await code.sees(".view-line", /%loose.*8x16.* = tensor\.cast/);
  },
  async "folded-type hover"(code) {
    await until(
      () => code.hover("%loose,"),
      code.shows(".monaco-hover", /tensor<\?x16xf32>.*folds to.*tensor<8x16xf32>/s),
    );
  },
  async "diff preview"(code) {
    await runAt(
      code,
      "%loose,",
      "Preview Canonicalization of File",
      code.shows(changedLines, /return %size/),
    );
  },
  async "preview from the code lens"(code) {
    await code.showOnlyModel();
    const lens = code.page.locator(".codelens-decoration a", { hasText: "1 cast folds" });
    await ensure(() => lens.click(), code.shows(changedLines, /ins\(%tokens/));
  },
  async "pipeline preview"(code) {
    await until(
      async () => {
        await runAt(
          code,
          "%loose,",
          "Preview Pass Pipeline...",
          code.shows(".quick-input-title", /pass pipeline/),
        );
        await code.fill("cse,generalize-named");
        await code.pick("cse,linalg-generalize-named-ops");
        await eventually(code.shows(".quick-input-list .focused", /Run these passes/), 8000);
        await code.press("Enter");
        await code.pick("The function at the cursor");
      },
      code.shows(changedLines, /linalg\.generic/),
    );
  },
  async trace(code) {
    await code.showOnlyModel();
    await runAt(
      code,
      "%still :",
      "Trace Rewrites of Function",
      code.shows(".tab.active", /Step 1 of/),
    );
    await code.sees(".panel .monaco-list-row", /1\. .*arith.*2\. /s);
    await until(
      () => code.run("tensor-lsp: Next Rewrite"),
      code.shows(".tab.active", /Step [2-9] of/),
    );
    await code.sees(changedLines, /@width/);
  },
  async graph(code) {
    await ensure(() => code.run("View: Toggle Panel Visibility"), code.shows(".part.panel", /^$/));
    await code.showOnlyModel();
    const webview = code.webview;
    await runAt(
      code,
      "%loose,",
      "Show Dataflow",
      code.shows(".node.folds", /tensor\.cast/, webview),
    );
    await code.sees("text.folded", /tensor<8x16xf32>/, webview);
  },
  async "jump from the graph"(code) {
    const node = code.webview.locator(".node", { hasText: "return" });
    await until(() => node.click(), code.shows("#status\\.editor\\.selection", /Ln 8, Col 3/));
    await code.sees(".node.focus", /return/, code.webview);
  },
  async "graph in a light theme"(code) {
    const ink = () =>
      code.webview
        .locator("text.op")
        .first()
        .evaluate((text) => globalThis.getComputedStyle(text).fill);
    await eventually(async () => assert.equal(await ink(), "rgb(204, 204, 204)"));
    await ensure(
      () => code.run("Preferences: Toggle between Light/Dark Themes"),
      async () => assert.equal(await ink(), "rgb(59, 59, 59)"),
    );
  },
  async "quick fix menu"(code) {
    await code.showOnlyModel();
    await openQuickFixes(code);
  },
  async "quick fix saved to disk"(code) {
    await ensure(
      async () => {
        await openQuickFixes(code);
        await code.press("Enter");
      },
      code.shows(".view-line", /ins\(%tokens/),
    );
    await code.saves("model.mlir", code.read("fixed.mlir"));
  },
  async "canonicalization of a function"(code) {
    await runAt(
      code,
      "@width",
      "Apply Canonicalization to Function",
      code.shows(".view-line", /return %size/),
    );
    await code.saves("model.mlir", code.read("canonical.mlir"));
  },
  async bytecode(code) {
    await code.open("compiled.mlirbc", /%arg0/);
    await code.seesSquiggle();
  },
  async "schema of the settings file"(code) {
    const folder = code.page.locator(".explorer-folders-view").getByText("nested");
    await ensure(() => folder.click(), code.shows(".explorer-folders-view", /tensor-lsp\.json/));
    await code.open(".tensor-lsp.json", /noSuchKey/);
    await until(
      () => code.hover("noSuchKey"),
      code.shows(".monaco-hover", /noSuchKey is not allowed/),
    );
  },
};

function prepare(workspace) {
  addBytecode(workspace);
  writeFile(path.join(workspace, "nested/.tensor-lsp.json"), { noSuchKey: true });
}

scenario("works with no settings", { prepare }, steps);
