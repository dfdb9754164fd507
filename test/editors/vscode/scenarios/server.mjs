import assert from "node:assert/strict";
import * as fs from "node:fs";
import * as path from "node:path";
import { writeFile } from "../extension.mjs";
import { scenario } from "../scenario.mjs";
import { ensure, eventually } from "../workbench.mjs";

/** Gives the workspace a server of its own, which leaves its process id in a file. */
function addServer(workspace) {
  const script = `#!/bin/sh\necho $$ > pid\nexec "${process.env.TENSOR_LSP}" "$@"\n`;
  return writeFile(path.join(workspace, "own-server"), script, 0o755);
}

function ensureServer(code) {
  return ensure(() => code.run("tensor-lsp: Restart Server"), code.hasSquiggle);
}

function parentOf(id) {
  try {
    return /^PPid:\s*(\d+)/m.exec(fs.readFileSync(`/proc/${id}/status`, "utf8"))[1];
  } catch {
    return undefined;
  }
}

/** Once it is up, which shows in the worker that it starts for the open file. */
function kill(code) {
  return eventually(() => {
    const pid = code.read("pid").trim();
    assert.ok(fs.readdirSync("/proc").some((id) => parentOf(id) === pid));
    process.kill(Number(pid), "SIGKILL");
    return pid;
  });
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
  async "server revived three times"(code) {
    for (let deaths = 0; deaths < 3; ++deaths) {
      const killed = await kill(code);
      await eventually(() => assert.notEqual(code.read("pid").trim(), killed));
    }
  },
  async "server stays off after that"(code) {
    await kill(code);
    await code.told(/The server stopped 4 times/);
  },
  async "server restarted"(code) {
    const killed = code.read("pid");
    await code.answer("Restart");
    await eventually(() => assert.notEqual(code.read("pid"), killed));
    await code.seesSquiggle();
  },
  async "compiler in the status item"(code) {
    writeFile(path.join(code.workspace, ".tensor-lsp.json"), { compiler: ["my-opt"] });
    await code.told(/the settings name programs/);
    await code.run("tensor-lsp: Restart Server");
    await code.sees(".statusbar-item[id$='tensor-lsp.status']", /tensor-lsp: my-opt/);
    fs.rmSync(path.join(code.workspace, ".tensor-lsp.json"));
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
