import assert from "node:assert/strict";
import * as path from "node:path";
import { writeFile } from "../extension.mjs";
import { scenario } from "../scenario.mjs";
import { ensure, until } from "../workbench.mjs";

const program = `func.func @main() -> i32 {
  %c = arith.constant 7 : i32
  return %c : i32
}
func.func @f(%wide: index) -> index {
  %narrow = arith.index_cast %wide : index to i16
  %back = arith.index_cast %narrow : i16 to index
  return %back : index
}
`;

function prepare(workspace) {
  writeFile(path.join(workspace, "program.mlir"), program);
}

const steps = {
  async "run lens"(code) {
    await code.open("program.mlir", /@main/);
    const lens = code.page.locator(".codelens-decoration a", { hasText: "Run" });
    await code.sees(".codelens-decoration a", /Run/);
    await until(
      async () => {
        await code.press("Escape");
        await lens.click();
        await code.run("Notifications: Show Notifications");
      },
      code.shows(".notification-list-item-message", /printed and returned: 7 : i32/),
    );
  },
  async reproducer(code) {
    await ensure(
      async () => {
        await code.click("%back");
        await code.press("Control+Period");
      },
      code.shows(".action-widget .action.focused", /reproduces/),
    );
    await code.press("Enter");
    await code.sees(".view-line", /func\.func\s@reproduce/);
    assert.equal(code.read("program.mlir"), program);
  },
};

scenario("runs a function, and opens a reproducer", { prepare }, steps);
