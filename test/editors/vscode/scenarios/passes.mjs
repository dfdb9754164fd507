import * as fs from "node:fs";
import * as path from "node:path";
import { writeFile } from "../extension.mjs";
import { scenario } from "../scenario.mjs";
import { ensure, until } from "../workbench.mjs";

const lenses = ".codelens-decoration";
const padding = `// ${"x".repeat(1000)}\n`.repeat(110);

function read(name) {
  return fs.readFileSync(new URL(`../../passes/${name}`, import.meta.url), "utf8");
}

function prepare(workspace) {
  // Large enough for its lenses to be resolved one by one.
  writeFile(path.join(workspace, "dump.mlir"), read("dump.mlir") + padding);
  writeFile(path.join(workspace, "test.mlir"), read("test.mlir"));
}

const steps = {
  async "history of an op"(code) {
    await code.open("dump.mlir", /IR Dump/);
    await code.sees(lenses, /no change/);
    await until(
      () => code.hover("arith.muli"),
      code.shows(".monaco-hover", /Operands changed by cse \(section 3, line 20\)/),
    );
  },
  async "the same op in other passes"(code) {
    await until(
      async () => {
        await code.press("Escape", "Control+g");
        await code.fill(":5");
        await code.press("Enter");
        await code.run("tensor-lsp: Go to Op in Next Pass");
      },
      code.shows(".statusbar", /Ln 20,/),
    );
    await ensure(
      () => code.run("tensor-lsp: Go to Op in Previous Pass"),
      code.shows(".statusbar", /Ln 5,/),
    );
  },
  async "diff of a pass"(code) {
    const lens = code.page.locator(`${lenses} a`, { hasText: /1\sop\sremoved,\s1\schanged/ });
    await ensure(() => lens.click(), code.shows(".tab", /cse \(section 3\)/));
    await code.sees(".monaco-diff-editor .view-line", /arith\.muli %0, %old\.1/);
  },
  async "failing check"(code) {
    await code.closeAll();
    await code.open("test.mlir", /RUN/);
    await code.seesSquiggle();
    await code.sees(lenses, /FileCheck fails on 1 line/);
    await ensure(
      async () => {
        await code.click("arith.divsi");
        await code.press("Control+Period");
      },
      code.shows(".action-widget .action.focused", /Update 1 failing FileCheck line/),
    );
    await code.press("Enter");
    await code.sees(lenses, /FileCheck passes/);
    await code.saves("test.mlir", read("test.mlir").replace("divsi", "muli"));
  },
};

scenario("shows what each pass did", { prepare }, steps);
