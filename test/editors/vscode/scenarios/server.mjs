import assert from "node:assert/strict";
import * as fs from "node:fs";
import * as path from "node:path";
import { writeFile } from "../extension.mjs";
import { scenario } from "../scenario.mjs";
import { eventually, until } from "../workbench.mjs";

const { TENSOR_LSP } = process.env;

const settings = {
  "tensor-lsp.serverPath": "/no/such/server",
  "[mlir]": { "editor.codeActionsOnSave": { "source.fixAll": "explicit" } },
};

// This is also the negative control: the squiggle that the other tests see needs the server.
scenario(
  "shows nothing but the cause without a server",
  { settings },
  {
    async "wrong server path"(code) {
      await code.openModel();
      await code.told(/no server at "\/no\/such\/server"/);
      assert.equal(await code.count(".squiggly-warning"), 0);
    },
    async "mended server path"(code) {
      await until(
        () => code.configure({ "tensor-lsp.serverPath": TENSOR_LSP }),
        async () => assert.ok(await code.count(".squiggly-warning")),
      );
    },
    async "fix on save"(code) {
      await eventually(() => code.click("@project"));
      await code.saves("model.mlir", code.read("fixed.mlir"));
    },
  },
);

/** Gives the workspace a server of its own, which leaves its process id in a file. */
function prepare(workspace) {
  const script = `#!/bin/sh\necho $$ > pid\nexec "${TENSOR_LSP}" "$@"\n`;
  const server = writeFile(path.join(workspace, "own-server"), script, 0o755);
  writeFile(path.join(workspace, ".vscode/settings.json"), { "tensor-lsp.serverPath": server });
}

scenario(
  "runs a workspace's server only once it is trusted",
  { trusted: false, prepare },
  {
    async "restricted mode"(code) {
      await code.openModel();
      await code.seesSquiggle();
      assert.ok(!fs.existsSync(path.join(code.workspace, "pid")));
    },
    async "trust granted"(code) {
      const trust = code.page.locator(".workspace-trust-editor .monaco-button", {
        hasText: /^Trust/,
      });
      const hasRun = async () => assert.ok(code.read("pid"));
      await until(
        () =>
          hasRun().catch(async () => {
            await code.run("Workspaces: Manage Workspace Trust");
            await trust.first().click();
          }),
        hasRun,
      );
      await code.showOnlyModel();
      await code.seesSquiggle();
    },
    async "server stopped"(code) {
      process.kill(Number(code.read("pid")), "SIGKILL");
      await code.told(/The server stopped/);
      await eventually(async () => assert.equal(await code.count(".squiggly-warning"), 0));
    },
    async "server restarted"(code) {
      await code.answer("Restart");
      await code.seesSquiggle();
    },
  },
);
