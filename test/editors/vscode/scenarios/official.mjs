import * as path from "node:path";
import { install } from "../code-server.mjs";
import { bundle, require, scratchFolder, writeFile } from "../extension.mjs";
import { addBytecode, scenario } from "../scenario.mjs";
import { ensure } from "../workbench.mjs";

const problems = "#status\\.problems";

async function installStandIn() {
  const cwd = scratchFolder();
  bundle(path.join(import.meta.dirname, "official-stand-in.mjs"), path.join(cwd, "main.js"));
  writeFile(path.join(cwd, "package.json"), {
    publisher: "llvm-vs-code-extensions",
    name: "vscode-mlir",
    version: "0.0.1",
    engines: { vscode: "^1.91.0" },
    main: "main.js",
    files: ["main.js"],
    activationEvents: ["onLanguage:mlir"],
    contributes: {
      configuration: {
        properties: {
          "mlir.server_path": { type: "string", scope: "resource" },
          "mlir.enable": { type: "boolean", default: true },
        },
      },
      customEditors: [
        {
          viewType: "mlir.bytecode",
          displayName: "MLIR",
          selector: [{ filenamePattern: "*.mlirbc" }],
        },
      ],
    },
  });
  const packagePath = path.join(cwd, "stand-in.vsix");
  const lenient = { dependencies: false, allowMissingRepository: true, skipLicense: true };
  await require("@vscode/vsce").createVSIX({ cwd, packagePath, ...lenient });
  install(packagePath);
}

const options = {
  before: installStandIn,
  prepare: addBytecode,
  settings: { "mlir.server_path": path.join(process.env.MLIR_TOOLS, "mlir-lsp-server") },
};

scenario("turns the official extension's server off", options, {
  async "errors show twice"(code) {
    await code.open("broken.mlir", /%missing/);
    await code.sees(problems, /^\s*2\s/);
  },
  async "errors show once"(code) {
    await code.answer("Turn It Off");
    await code.told(/The stand-in of .*mlir-lsp-server is off/);
    await code.sees(problems, /^\s*1\s/);
  },
  async "bytecode still opens"(code) {
    await code.open("compiled.mlirbc", /%arg0/);
  },
  async "errors show twice again"(code) {
    await code.open("broken.mlir", /%missing/);
    await ensure(
      () => code.run("tensor-lsp: Turn On the MLIR Extension's Server"),
      code.shows(problems, /^\s*2\s/),
    );
  },
});
