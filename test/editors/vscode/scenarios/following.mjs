// A view stays with its op, and the diagnostics with their dialect, whatever becomes of the files.

import * as fs from "node:fs";
import * as path from "node:path";
import { writeFile } from "../extension.mjs";
import { scenario } from "../scenario.mjs";
import { ensure, until } from "../workbench.mjs";

const after = ".monaco-diff-editor .editor.modified .view-line";
const rows = ".panel .monaco-list-row";
const problems = "#status\\.problems";
const example = path.resolve(import.meta.dirname, "../../../../dialect/example");
const irdl = fs.readFileSync(path.join(example, "toy.irdl.mlir"), "utf8");

function prepare(workspace) {
  const write = (name, text) => writeFile(path.join(workspace, name), text);
  write(".tensor-lsp.json", { irdlFiles: ["../outside/toy.irdl"] });
  write("../outside/toy.irdl", irdl);
  write(
    "toy.mlir",
    'func.func @f(%n: i32) {\n  "toy.add"(%n, %n) : (i32, i32) -> i32\n  return\n}\n',
  );
}

const save = (code, name, text) => writeFile(path.join(code.workspace, name), text);

const steps = {
  async "an IRDL file outside the workspace"(code) {
    await code.open("toy.mlir", /toy\.add/);
    await code.sees(problems, /^\s*1\s/);
    await until(
      () => save(code, "../outside/toy.irdl", irdl.replace("is f64", "is i32")),
      code.shows(problems, /^\s*0\s/),
    );
  },
  async "an undo brings the traced op back"(code) {
    await code.showOnlyModel();
    await code.runAt("%still =", "Trace Rewrites of Op", code.shows(rows, /muli, line 15/));
    await ensure(
      async () => {
        await code.click("%still =");
        await code.press("Control+Shift+K");
      },
      code.shows(".panel .message", /traced op is gone. @width/),
    );
    await ensure(() => code.press("Control+z"), code.shows(".panel .message", /^%still/));
  },
  async "the trace finds its op in a file that is made anew"(code) {
    await code.sees(rows, /muli, line 15/);
    save(
      code,
      "model.mlir",
      `// One.\n// Two.\n${code.read("model.mlir").replaceAll("index", "i64")}`,
    );
    await code.sees(".view-line", /%size: i64/);
    await code.sees(rows, /muli, line 17/);
    await code.sees(".panel .message", /^%still/);
  },
  async "a preview follows a renamed file"(code) {
    await code.showOnlyModel();
    const preview = "Preview Canonicalization of Function";
    await code.runAt("tensor.cast", preview, code.shows(after, /ins\(%tokens/));
    await ensure(
      async () => {
        await code.page.locator(".explorer-folders-view").getByText("model.mlir").click();
        await code.run("File: Reveal Active File in Explorer View");
        await code.press("F2");
        await code.page.locator(".explorer-folders-view input").fill("moved.mlir");
        await code.press("Enter");
      },
      code.shows(".tab", /moved\.mlir/),
    );
    save(code, "moved.mlir", code.read("moved.mlir").replaceAll("%tokens", "%words"));
    await code.sees(after, /ins\(%words/);
  },
  async "a preview says that its function is gone, until it is back"(code) {
    const text = code.read("moved.mlir");
    save(code, "moved.mlir", text.slice(text.indexOf("func.func @width")));
    await code.sees(after, /@project is gone/);
    save(code, "moved.mlir", text);
    await code.sees(after, /ins\(%words/);
  },
};

scenario("follows its files", { prepare }, steps);
