import assert from "node:assert/strict";
import * as fs from "node:fs";
import * as path from "node:path";
import { writeFile } from "../extension.mjs";
import { scenario } from "../scenario.mjs";
import { ensure, eventually, until } from "../workbench.mjs";

/** Gives the workspace a server of its own, which leaves its process id in a file. */
function addServer(workspace) {
  const script = `#!/bin/sh\necho $$ > pid\nexec "${process.env.TENSOR_LSP}" "$@"\n`;
  return writeFile(path.join(workspace, "own-server"), script, 0o755);
}

function ensureServer(code) {
  return ensure(() => code.run("tensor-lsp: Restart Server"), code.hasSquiggle);
}

const settings = {
  "tensor-lsp.serverPath": "${workspaceFolder}/own-server",
  "[mlir]": { "editor.codeActionsOnSave": { "source.fixAll": "explicit" } },
};

const lifeSteps = {
  // This is also the negative control: the squiggle that the other tests see needs the server.
  async "wrong server path"(code) {
    await code.openModel();
    await code.told(/no server at ".*own-server"/);
    await assert.rejects(code.hasSquiggle);
  },
  async "server in place"(code) {
    addServer(code.workspace);
    await ensureServer(code);
  },
  async "server stopped"(code) {
    await until(
      async () => {
        await ensureServer(code);
        process.kill(Number(code.read("pid")), "SIGKILL");
        await code.run("Notifications: Show Notifications");
      },
      code.shows(".notification-list-item-message", /The server stopped/),
    );
  },
  async "server restarted"(code) {
    const killed = code.read("pid");
    await code.answer("Restart");
    await eventually(() => assert.notEqual(code.read("pid"), killed));
    await code.seesSquiggle();
  },
  async "fix on save"(code) {
    await eventually(() => code.click("@project"));
    await code.saves("model.mlir", code.read("fixed.mlir"));
  },
};

scenario("says when the server is missing or stops", { settings }, lifeSteps);

function prepare(workspace) {
  const ownServer = { "tensor-lsp.serverPath": addServer(workspace) };
  writeFile(path.join(workspace, ".vscode/settings.json"), ownServer);
}

const trustSteps = {
  async "restricted mode"(code) {
    await code.openModel();
    await code.seesSquiggle();
    assert.ok(!fs.existsSync(path.join(code.workspace, "pid")));
  },
  async "trust granted"(code) {
    const buttons = code.page.locator(".workspace-trust-editor .monaco-button");
    await ensure(
      async () => {
        await code.run("Workspaces: Manage Workspace Trust");
        await buttons
          .filter({ hasText: /^Trust/ })
          .first()
          .click();
      },
      async () => assert.ok(code.read("pid")),
    );
  },
};

scenario(
  "runs a workspace's server only once it is trusted",
  { trusted: false, prepare },
  trustSteps,
);
