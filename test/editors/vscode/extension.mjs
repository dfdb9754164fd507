// Where the extension's sources and packages are.

import * as fs from "node:fs";
import { createRequire } from "node:module";
import * as os from "node:os";
import * as path from "node:path";

export const extension = path.resolve(import.meta.dirname, "../../../vscode-extension");
export const require = createRequire(path.join(extension, "package.json"));

/** A new folder, which goes when the tests end. */
export function scratchFolder() {
  const folder = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), "tensor-lsp-")));
  process.on("exit", () => fs.rmSync(folder, { recursive: true, force: true, maxRetries: 5 }));
  return folder;
}

export function writeFile(file, text, mode) {
  fs.mkdirSync(path.dirname(file), { recursive: true });
  fs.writeFileSync(file, typeof text === "string" ? text : JSON.stringify(text), { mode });
  return file;
}

export function bundle(source, outfile) {
  require("esbuild").buildSync({
    entryPoints: [source],
    outfile,
    bundle: true,
    platform: "node",
    external: ["vscode"],
    nodePaths: [path.join(extension, "node_modules")],
  });
  return outfile;
}
