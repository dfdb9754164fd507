// Runs real VS Code, as code-server in Chromium.

import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import * as fs from "node:fs";
import * as path from "node:path";
import { require, scratchFolder, writeFile } from "./extension.mjs";
import { eventually, Workbench } from "./workbench.mjs";

const root = scratchFolder();
const env = {
  ...process.env,
  XDG_CONFIG_HOME: root,
  XDG_DATA_HOME: root,
  EXTENSIONS_GALLERY: "{}",
};

/** None of these is the extension's. They keep VS Code's own greetings out of the way. */
const quietWorkbench = {
  "workbench.startupEditor": "none",
  "workbench.secondarySideBar.defaultVisibility": "hidden",
  "workbench.colorTheme": "Dark Modern",
  "workbench.preferredLightColorTheme": "Light Modern",
  "security.workspace.trust.startupPrompt": "never",
  "chat.disableAIFeatures": true,
  "editor.minimap.enabled": false,
  "files.autoSave": "off",
  "git.enabled": false,
};

function flags(userData) {
  const folders = ["--user-data-dir", userData, "--extensions-dir", path.join(root, "extensions")];
  return ["--disable-telemetry", "--disable-update-check", ...folders];
}

export function install(vsix) {
  const args = [...flags(path.join(root, "installer")), "--install-extension", vsix];
  execFileSync("code-server", args, { env });
}

function launchBrowser() {
  return require("playwright-core").chromium.launch({
    executablePath: execFileSync("sh", ["-c", "command -v chromium"], { encoding: "utf8" }).trim(),
    args: [
      "--disable-gpu",
      "--disable-quic",
      "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
    ],
  });
}

function serve(userData, trusted) {
  const args = [
    ...flags(userData),
    ...["--auth", "none", "--bind-addr", "127.0.0.1:0", "--disable-proxy"],
    "--disable-getting-started-override",
    ...(trusted ? ["--disable-workspace-trust"] : []),
  ];
  const server = spawn("code-server", args, {
    env,
    detached: true,
    stdio: ["ignore", "pipe", "ignore"],
  });
  const exited = once(server, "exit");
  let output = "";
  server.stdout.on("data", (chunk) => (output += chunk));
  return {
    address: () => eventually(() => /listening on (http:\S+)\s/.exec(output)[1]),
    async stop() {
      process.kill(-server.pid, "SIGKILL");
      await exited;
    },
  };
}

/**
 * Opens a copy of the test workspace in a new VS Code, and calls `use` with its window.
 * `folders` names further folders of the window, relative to that copy.
 */
export async function withVSCode(options, use) {
  const { settings = {}, trusted = true, prepare, folders, scale = 1 } = options;
  const home = fs.mkdtempSync(path.join(root, "run-"));
  const workspace = path.join(home, "workspace");
  fs.cpSync(path.join(import.meta.dirname, "../workspace"), workspace, { recursive: true });
  prepare?.(workspace);
  writeFile(path.join(home, "User/settings.json"), { ...quietWorkbench, ...settings });

  const roots = [".", ...(folders ?? [])].map((name) => ({ path: path.join(workspace, name) }));
  const query = folders
    ? `workspace=${writeFile(path.join(home, "both.code-workspace"), { folders: roots })}`
    : `folder=${workspace}`;

  const server = serve(home, trusted);
  let browser;
  try {
    browser = await launchBrowser();
    const viewport = { width: 1400, height: 800 };
    const page = await browser.newPage({ viewport, deviceScaleFactor: scale });
    await page.goto(`${await server.address()}?${query}`, { timeout: 120_000 });
    await use(new Workbench(page, workspace));
  } finally {
    await browser?.close();
    await server.stop();
  }
}
