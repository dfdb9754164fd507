import assert from "node:assert/strict";
import * as os from "node:os";
import * as path from "node:path";
import { test } from "node:test";
import { bundle, extension, require, scratchFolder, writeFile } from "./extension.mjs";

const root = scratchFolder();
const { findServer, resolvePath } = require(
  bundle(path.join(extension, "src/discovery.ts"), path.join(root, "discovery.cjs")),
);

function server(folder, script = `echo ${folder}`) {
  return writeFile(path.join(root, folder, "tensor-lsp"), `#!/bin/sh\n${script}\n`, 0o755);
}

const folders = [
  { name: "first", path: path.dirname(server("repository")) },
  { name: "second", path: "/second $& folder" },
];
const trusted = { folders, trusted: true };
const untrusted = { folders, trusted: false };
const everywhere = {
  setting: "",
  workspace: trusted,
  bundled: server("bundled"),
  searchPath: `${root}:${path.dirname(server("path"))}`,
};
const found = async (changes) => (await findServer({ ...everywhere, ...changes })).version;

test("takes the setting, then the bundled server, then PATH", async () => {
  assert.equal(await found({ setting: "${workspaceFolder}/tensor-lsp" }), "repository");
  assert.equal(await found({ setting: "tensor-lsp" }), "path");
  assert.equal(await found({}), "bundled");
  assert.equal(await found({ bundled: path.join(root, "none") }), "path");
});

test("passes over a bundled server that does not run here", async () => {
  const bundled = server("too-new", "echo needs a newer libc >&2; exit 1");
  assert.equal(await found({ bundled }), "path");
  await assert.rejects(found({ bundled, searchPath: "" }), /does not run.*newer libc/s);
});

test("reports a wrong setting instead of running another server", async () => {
  await assert.rejects(found({ setting: "/no/such" }), /no server at "\/no\/such"/);
});

test("takes no server from an untrusted workspace", async () => {
  for (const setting of ["${workspaceFolder}/tensor-lsp", "./tensor-lsp"]) {
    assert.equal(await found({ setting, workspace: untrusted }), "bundled");
  }
});

test("takes no server from a relative entry of PATH", async () => {
  process.chdir(folders[0].path);
  await assert.rejects(found({ bundled: "", searchPath: ".:" }), /No server was found/);
});

test("resolves the paths of settings", () => {
  assert.equal(resolvePath("lib/a.so", trusted), `${folders[0].path}/lib/a.so`);
  assert.equal(resolvePath("${workspaceFolder:second}/a.so", trusted), "/second $& folder/a.so");
  assert.equal(resolvePath("~/a.so", untrusted), `${os.homedir()}/a.so`);
  assert.equal(resolvePath("/lib/a.so", untrusted), "/lib/a.so");
  assert.equal(resolvePath("/${workspaceFolder}/a.so", untrusted), undefined);
  assert.equal(resolvePath("lib/a.so", { folders: [], trusted: true }), undefined);
});
