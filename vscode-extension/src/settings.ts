import * as vscode from "vscode";
import { resolvePath } from "./discovery";
import type { Search, Workspace } from "./discovery";

export const section = "tensor-lsp";

function currentWorkspace(): Workspace {
  const folders = vscode.workspace.workspaceFolders ?? [];
  return {
    folders: folders.map(({ name, uri }) => ({ name, path: uri.fsPath })),
    trusted: vscode.workspace.isTrusted,
  };
}

export function serverSearch(context: vscode.ExtensionContext): Search {
  return {
    setting: vscode.workspace.getConfiguration(section).get("serverPath", "").trim(),
    workspace: currentWorkspace(),
    bundled: context.asAbsolutePath("server/bin/tensor-lsp"),
    searchPath: process.env.PATH ?? "",
  };
}

export function initializationOptions(): object {
  const settings = vscode.workspace.getConfiguration(section);
  const workspace = currentWorkspace();
  const paths = (name: string): string[] =>
    settings.get<string[]>(name, []).flatMap((written) => resolvePath(written, workspace) ?? []);
  const trustsPlugins = workspace.trusted && settings.get<boolean>("trustPlugins");
  return {
    diagnostics: "push",
    dialectPlugins: paths("dialectPlugins"),
    passPlugins: paths("passPlugins"),
    irdlFiles: paths("irdlFiles"),
    trustPlugins: trustsPlugins ? workspace.folders.map(({ path }) => path) : false,
  };
}
