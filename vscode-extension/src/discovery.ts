// Decides which server runs and which plugins it may load. It does not import `vscode`, so that
// tests can call it directly.

import { execFile } from "node:child_process";
import { existsSync } from "node:fs";
import { homedir } from "node:os";
import * as path from "node:path";
import { promisify } from "node:util";

const program = "tensor-lsp";
const folderVariable = /\$\{workspaceFolder(?::([^}]+))?\}/g;

export interface Workspace {
  folders: { name: string; path: string }[];
  trusted: boolean;
}

export interface Search {
  setting: string;
  workspace: Workspace;
  bundled: string;
  searchPath: string;
}

export interface FoundServer {
  path: string;
  version: string;
}

/**
 * Makes a path from a setting absolute. A path that depends on the workspace gives nothing while
 * that is untrusted, even from the user's own settings: the repository would supply the file.
 */
export function resolvePath(written: string, workspace: Workspace): string | undefined {
  const expanded = written.replace(/^(?:~(?=\/)|\$\{userHome\})/, homedir);
  const names = [...expanded.matchAll(folderVariable)].map((match) => match[1]);
  if (names.length === 0 && path.isAbsolute(expanded)) return expanded;

  const folder = workspace.folders.find(({ name }) => name === (names[0] ?? name));
  if (!workspace.trusted || !folder) return undefined;
  return path.resolve(
    folder.path,
    expanded.replace(folderVariable, () => folder.path),
  );
}

/** Relative entries are left out, as they would name a file of whatever folder is open. */
function findOnPath(name: string, searchPath: string): string[] {
  return searchPath
    .split(path.delimiter)
    .filter((directory) => path.isAbsolute(directory))
    .map((directory) => path.join(directory, name))
    .filter((file) => existsSync(file));
}

function candidates({ setting, workspace, bundled, searchPath }: Search): string[] {
  const isBareName = setting !== "" && !/[/$]/.test(setting);
  if (isBareName) return findOnPath(setting, searchPath);
  const configured = setting && resolvePath(setting, workspace);
  if (configured) return existsSync(configured) ? [configured] : [];
  return [...(existsSync(bundled) ? [bundled] : []), ...findOnPath(program, searchPath)];
}

async function askVersion(file: string): Promise<string> {
  const options = { cwd: path.dirname(file), timeout: 60_000 };
  const { stdout } = await promisify(execFile)(file, ["--version"], options);
  return stdout.trim();
}

/** The first server that runs: the setting's, else the bundled one, else one on PATH. */
export async function findServer(search: Search): Promise<FoundServer> {
  const failures: string[] = [];
  for (const file of candidates(search)) {
    try {
      return { path: file, version: await askVersion(file) };
    } catch (error) {
      const { stderr, code, signal } = error as { stderr?: string; code?: string; signal?: string };
      const cause = stderr?.replace(`${file}: `, "").trim() ?? "";
      failures.push(
        `The server does not run: ${cause || `it ended with ${String(signal ?? code)}`} (${file})`,
      );
    }
  }
  if (failures.length > 0) throw new Error(failures.join("\n"));
  throw new Error(
    search.setting
      ? `There is no server at "${search.setting}". Correct or clear tensor-lsp.serverPath.`
      : `No server was found. Install ${program} on PATH, or set tensor-lsp.serverPath.`,
  );
}
