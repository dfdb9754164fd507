import { execFileSync } from "node:child_process";
import * as path from "node:path";
import { test } from "node:test";
import { withVSCode } from "./code-server.mjs";

/** A test of named steps in one window. It ends at the first that fails. */
export function scenario(name, options, steps) {
  test(name, async () => {
    await options.before?.();
    await withVSCode(options, async (code) => {
      for (const [step, run] of Object.entries(steps)) {
        console.log(`  ${step}`);
        try {
          await run(code);
        } finally {
          await code.screenshot(step.replaceAll(/\W+/g, "-"));
        }
      }
    });
  });
}

export function addBytecode(workspace) {
  const args = ["--emit-bytecode", "model.mlir", "-o=compiled.mlirbc"];
  execFileSync(path.join(process.env.MLIR_TOOLS, "mlir-opt"), args, { cwd: workspace });
}
