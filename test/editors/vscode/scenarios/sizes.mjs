import * as path from "node:path";
import { writeFile } from "../extension.mjs";
import { scenario } from "../scenario.mjs";
import { ensure, eventually } from "../workbench.mjs";

const model = `func.func @main(%x: tensor<?xf32>) -> tensor<?xf32> {
  %e = math.exp %x : tensor<?xf32>
  return %e : tensor<?xf32>
}
`;

function prepare(workspace) {
  writeFile(path.join(workspace, "sizes.mlir"), model);
}

const steps = {
  async "set this size"(code) {
    await code.open("sizes.mlir", /@main/);
    await ensure(
      async () => {
        await code.click("math");
        await code.press("End", ...Array(5).fill("ArrowLeft"), "Control+Period");
        await eventually(code.shows(".action-widget .action.focused", /Set this size/), 8000);
        await code.press("Enter");
      },
      code.shows(".quick-input-message", /Set dim\(%x, 0\) to|whole number/),
    );
    await code.fill("8");
    await code.press("Enter");
    await code.sees(".view-line", /tensor<8xf32>/);
    await code.saves("sizes.mlir", model.replaceAll("?", "8"));
  },
};

scenario("asks for a size, and carries it through", { prepare }, steps);
