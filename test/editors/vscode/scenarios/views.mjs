// Selections, views that follow edits, and staying fresh, in the second of two folders, whose
// settings load a native plugin.

import assert from "node:assert/strict";
import * as fs from "node:fs";
import * as path from "node:path";
import { writeFile } from "../extension.mjs";
import { scenario } from "../scenario.mjs";
import { ensure, eventually, until } from "../workbench.mjs";

const after = ".monaco-diff-editor .editor.modified .view-line";
const source = ".editor-group-container >> nth=0 >> .view-line";
const rows = ".panel .monaco-list-row";
const problems = "#status\\.problems";
const example = path.resolve(import.meta.dirname, "../../../../dialect/example");

const plugged = `func.func @signs() -> tensor<4xsi32> {
  %high = arith.constant dense<5.1> : tensor<4xf32>
  %sign = example.sign %high : tensor<4xf32> -> tensor<4xsi32>
  return %sign : tensor<4xsi32>
}
func.func @both(%x: i32, %y: i32) -> (i32, i32) {
  %left = arith.andi %x, %x : i32
  %right = arith.andi %y, %y : i32
  %last = arith.ori %right, %right : i32
  return %left, %last : i32, i32
}
`;
const repeat = (line) => Array.from({ length: 80 }, (_, index) => line(index)).join("");
const long = `func.func @long(%x: i32, %m: memref<i32>) {
  %top = arith.andi %x, %x : i32
${repeat((n) => `  %v${n} = arith.ori %x, %x : i32\n  memref.store %v${n}, %m[] : memref<i32>\n`)}\
  memref.store %top, %m[] : memref<i32>
  return
}
`;
const crash = `func.func @"[click](command:workbench.action.quit)"() -> (i32, i1) {
  %p = ub.poison : i32
  %c = arith.constant 1 : i32
  %s, %o = arith.addui_extended %p, %c : i32, i1
  return %s, %o : i32, i1
}
// -----
${plugged}// RUN: mlir-opt --canonicalize --split-input-file
`;

function prepare(workspace) {
  const write = (name, text) => writeFile(path.join(workspace, "../second", name), text);
  write(".tensor-lsp.json", { dialectPlugins: [process.env.EXAMPLE_PLUGIN] });
  writeFile(path.join(workspace, ".tensor-lsp.json"), { irdlFiles: ["toy.irdl"] });
  write("plugged.mlir", plugged);
  write("long.mlir", long);
  write("crash.mlir", crash);
  write(
    "../workspace/toy.mlir",
    'func.func @toy(%n: i32) {\n  %r = "toy.add"(%n, %n) : (i32, i32) -> i32\n  return\n}\n',
  );
  write("junk.mlirbc", "text");
}

async function showOnly(code, name, content) {
  await code.closeAll();
  await code.open(name, content);
}

/** Types at the start of the line that has `word`. */
function typeAt(code, word, text) {
  return ensure(
    async () => {
      await code.click(word);
      await code.press("Home");
      await code.page.keyboard.insertText(text);
    },
    async () => assert.ok((await code.textOf(source)).includes(text.split("\n")[0]), text),
  );
}

const hasTabs = (code, label, wanted) => async () =>
  assert.equal(await code.page.locator(".tab", { hasText: label }).count(), wanted);

const steps = {
  async "trace through a plugin's folder"(code) {
    await code.open("plugged.mlir", /@signs/);
    await code.sees(source, /%sign.*dense<1>/);
    await code.runAt("example.sign", "Trace Rewrites of Op", code.shows(after, /dense<1>/));
  },
  async "a second trace whose step has the same label"(code) {
    await code.runAt("%left =", "Trace Rewrites of Op", code.shows(after, /return %x, %last/));
    await code.runAt("%right =", "Trace Rewrites of Op", code.shows(after, /ori %y, %y/));
    await eventually(hasTabs(code, "Step", 1));
  },
  async "arrow keys move the diff"(code) {
    await code.runAt("@both", "Trace Rewrites of Function", code.shows(".tab", /Step 1 of 3/));
    await eventually(async () => assert.ok(await code.count(`${rows}.selected`)));
    await code.press("ArrowDown");
    await code.sees(".tab", /Step 2 of 3/);
    await code.press("ArrowUp");
    await code.sees(".tab", /Step 1 of 3/);
    await eventually(hasTabs(code, "Step", 1));
  },
  async "a closed diff opens again"(code) {
    const tab = code.page.locator(".tab", { hasText: "Step" });
    await ensure(() => tab.click({ button: "middle" }), hasTabs(code, "Step", 0));
    await ensure(() => code.page.locator(rows).first().click(), hasTabs(code, "Step 1 of", 1));
  },
  async "the trace follows edits"(code) {
    await code.runAt("%left =", "Trace Rewrites of Op", code.shows(".tab", /Step 1 of 1/));
    await typeAt(code, "@signs", "// One.\n// Two.\n");
    await code.sees(rows, /arith\.andi, line 9/);
    await until(
      () => code.page.locator(rows).first().click(),
      code.shows("#status\\.editor\\.selection", /Ln 9,/),
    );
    await typeAt(code, "%right =", "// Three.\n");
    await code.sees(after, /Three/);
  },
  async "typing goes on while the steps change"(code) {
    await code.runAt("@both", "Trace Rewrites of Function", code.shows(".tab", /Step 1 of 3/));
    await typeAt(code, "%right =", "%dead = arith.xori %x, %y : i32\n");
    await code.sees(".tab", /Step 1 of 4/);
    await code.page.keyboard.insertText("// Still here.\n");
    await code.sees(source, /Still here/);
    await code.sees(".editor-group-container.active .tab", /plugged/);
  },
  async "the preview follows edits"(code) {
    await code.runAt(
      "@both",
      "Preview Canonicalization of Function",
      code.shows(after, /return %x, %y/),
    );
    await typeAt(code, "@signs", "// Four.\n");
    await code.sees(after, /Four[^]*example\.sign|example\.sign[^]*Four/);
    await code.sees(after, /return %x, %y/);
  },
  async "the pipeline preview follows edits"(code) {
    await until(
      async () => {
        const asks = code.shows(".quick-input-title", /pass pipeline/);
        await code.runAt("@both", "Preview Pass Pipeline...", asks);
        await code.press("Enter");
        await code.pick("The function at the cursor");
      },
      code.shows(".tab.active", /cse,canonicalize on @both/),
    );
    await typeAt(code, "%last =", "cf.br ^next\n^next:\n");
    await code.sees(".monaco-diff-editor .view-line", /cf\.br/);
  },
  async "no function preview outside a function"(code) {
    await eventually(() => code.click("Four"));
    await code.run("tensor-lsp: Preview Canonicalization of Function");
    await code.told(/^The cursor is not in a function/m);
  },
  async "a selection across two functions"(code) {
    await until(
      async () => {
        await code.click("@signs");
        await code.press("Control+a");
        await code.runOnSelection("tensor-lsp: Apply Canonicalization to Function");
      },
      async () => assert.doesNotMatch(await code.textOf(source), /example\.sign|arith\.ori/),
    );
    await until(
      () => code.press("Control+s"),
      () => assert.doesNotMatch(code.read("../second/plugged.mlir"), /example\.sign/),
    );
  },
  async "a selection with the function's line"(code) {
    await ensure(() => code.run("View: Toggle Panel Visibility"), code.shows(".part.panel", /^$/));
    await showOnly(code, "long.mlir", /@long/);
    await ensure(
      async () => {
        await code.click("@long");
        await code.press("Control+Home", "Shift+ArrowDown", "Shift+End");
        await code.runOnSelection("tensor-lsp: Apply Canonicalization to Selection");
      },
      async () => assert.doesNotMatch(await code.textOf(source), /%top/),
    );
    const edited = long.replace(/ {2}%top = .*\n/, "").replace("%top", "%x");
    await code.saves("../second/long.mlir", edited);
    await code.told(/Canonicalized the selection: 2 lines changed, 1 off screen/);
  },
  async "many uses fit the panel, and zoom"(code) {
    await code.runAt("%x:", "Show Dataflow", code.shows(".group", /80 × arith\.ori/, code.webview));
    const width = async (selector) => (await code.webview.locator(selector).boundingBox()).width;
    const fitted = await width("svg");
    assert.ok(fitted <= (await width("main")));
    await ensure(
      () => code.webview.getByLabel("Zoom in").click(),
      async () => assert.ok((await width("svg")) > fitted),
    );
    await ensure(
      () => code.webview.locator(".group").click(),
      code.shows(".quick-input-list", /%v3 = arith\.ori/),
    );
    await code.fill("%v3 ");
    await code.pick("%v3 =");
    await code.sees("#status\\.editor\\.selection", /Ln 8,/);
  },
  async "the light bulb reports too"(code) {
    await showOnly(code, "long.mlir", /@long/);
    await until(
      async () => {
        await code.click("@long");
        await code.press("Control+Period");
      },
      code.shows(".action-widget .action.focused", /canonicalization to the function/),
    );
    await code.press("Enter");
    await code.told(/to the function: 160 lines changed, \d+ off screen/);
    await code.saves(
      "../second/long.mlir",
      code
        .read("../second/long.mlir")
        .replaceAll(/ {2}%v\d+ = .*\n/g, "")
        .replaceAll(/%v\d+/g, "%x"),
    );
  },
  async "a crashing chunk is named, and makes no link"(code) {
    await showOnly(code, "crash.mlir", /poison/);
    const lens = code.page.locator(".codelens-decoration a", { hasText: "Preview --canon" });
    await ensure(() => lens.click(), code.shows(after, /dense<1>/));
    await code.told(/canonicalize crashed .* on arith.addui_extended in .*click.* line 4; chunk 1/);
    assert.equal(await code.count(".notification-list-item-message a"), 0);
  },
  async "an IRDL file that is made, then changed"(code) {
    await showOnly(code, "toy.mlir", /@toy/);
    await code.sees(problems, /^\s*0\s/);
    const irdl = fs.readFileSync(path.join(example, "toy.irdl.mlir"), "utf8");
    writeFile(path.join(code.workspace, "toy.irdl"), irdl);
    await code.sees(problems, /^\s*1\s/);
    writeFile(path.join(code.workspace, "toy.irdl"), irdl.replace("is f64", "is i32"));
    await code.sees(problems, /^\s*0\s/);
  },
  async "hints and lenses after a change of settings"(code) {
    writeFile(path.join(code.workspace, "../second/plugged.mlir"), plugged);
    await showOnly(code, "plugged.mlir", /example\.sign/);
    await code.sees(source, /%sign.*dense<1>/);
    const lenses = () => code.page.locator(".codelens-decoration a", { hasNotText: "Run" }).count();
    await eventually(async () => assert.equal(await lenses(), 2));
    writeFile(path.join(code.workspace, "../second/.tensor-lsp.json"), {});
    await eventually(async () => assert.doesNotMatch(await code.textOf(source), /dense<1>/));
    await eventually(async () => assert.equal(await lenses(), 1));
  },
  async "bytecode is saved from the context menu"(code) {
    await code.showOnlyModel();
    const item = (name) => code.page.getByRole("menuitem", { name });
    await ensure(
      async () => {
        await code.press("Escape");
        await code.page.mouse.click(...(await code.placeOf("@project")), { button: "right" });
        await item("tensor-lsp").hover();
        await item("Save as Bytecode").hover();
        await code.press("Enter");
      },
      code.shows(".quick-input-title", /Save/),
    );
    await ensure(
      () => code.page.locator(".quick-input-action").getByText("OK").click(),
      async () => assert.match(code.read("model.mlirbc"), /^ML.R/),
    );
    await code.told(/Saved \d+ bytes of bytecode as model\.mlirbc/);
  },
  async "a file that is no bytecode"(code) {
    await code.open("junk.mlirbc", /junk.mlirbc is not MLIR bytecode/);
  },
  async "bytecode survives a reload"(code) {
    await until(
      async () => {
        await showOnly(code, "model.mlirbc", /%arg0/);
        await Promise.all([
          code.page.waitForEvent("load", { timeout: 60_000 }),
          code.run("Developer: Reload Window"),
        ]);
        await code.sees(".explorer-folders-view", /model/);
      },
      code.shows(".tab.active", /model\.mlirbc\.mlir/),
    );
    await code.sees(".view-line", /%arg0/);
    await code.seesSquiggle();
  },
  async "bytecode is saved as text"(code) {
    await until(
      async () => {
        await code.run("tensor-lsp: Save as Text");
        await eventually(code.shows(".quick-input-title", /Save as Text/), 8000);
        await code.fill(path.join(code.workspace, "copy.mlir"));
        await code.press("Enter");
      },
      () => assert.match(code.read("copy.mlir"), /tensor\.cast %arg0/),
    );
  },
};

const settings = { "tensor-lsp.trustPlugins": true };
scenario("keeps its views fresh", { prepare, settings, folders: ["../second"] }, steps);
