// Bundles the extension and packs it as a .vsix.
//
//   node scripts/package.mjs [--out FILE] [--server DIRECTORY]
//
// DIRECTORY is a relocatable Linux server, with bin/tensor-lsp in it.

import * as fs from "node:fs/promises";
import * as path from "node:path";
import { parseArgs } from "node:util";
import { createVSIX } from "@vscode/vsce";
import { build } from "esbuild";

const source = path.resolve(import.meta.dirname, "..");
const { values } = parseArgs({ options: { out: { type: "string" }, server: { type: "string" } } });
const vsix = path.resolve(values.out ?? path.join(source, "../build/tensor-lsp.vsix"));

/** Each file of the package that is a plain copy, and where it comes from. */
const copies = {
  "README.md": "README.md",
  LICENSE: "../LICENSE",
  "language-configuration.json": "language-configuration.json",
  syntaxes: "syntaxes",
  "dist/settings.schema.json": "../server/settings/tensor-lsp.schema.json",
  ...(values.server && { server: path.resolve(values.server) }),
};

/** Gives the files that went into the bundles. */
async function bundle(entryPoints, outdir, options) {
  const common = { absWorkingDir: source, bundle: true, minify: true, metafile: true };
  const { metafile } = await build({ ...common, entryPoints, outdir, ...options });
  return Object.keys(metafile.inputs);
}

async function licencesOf(inputs) {
  const packageOf = (file) => /^.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(file) ?? [];
  let text = "";
  for (const directory of new Set(inputs.flatMap(packageOf).sort())) {
    const files = await fs.readdir(path.join(source, directory));
    const licence = files.find((name) => /^licen[cs]e/i.test(name));
    const terms = await fs.readFile(path.join(source, directory, licence), "utf8");
    text += `==== ${directory.split("node_modules/").at(-1)}\n\n${terms}\n`;
  }
  return text;
}

async function assemble(stage) {
  const inputs = [
    ...(await bundle(["src/extension.ts"], path.join(stage, "dist"), {
      platform: "node",
      external: ["vscode"],
    })),
    ...(await bundle(["webview/main.ts", "webview/style.css"], path.join(stage, "dist/webview"))),
  ];
  await fs.writeFile(path.join(stage, "ThirdPartyNotices.txt"), await licencesOf(inputs));
  for (const [to, from] of Object.entries(copies)) {
    const options = { recursive: true, dereference: true };
    await fs.cp(path.resolve(source, from), path.join(stage, to), options);
  }
  const manifest = JSON.parse(await fs.readFile(path.join(source, "package.json"), "utf8"));
  const packaged = { ...manifest, files: ["**"], scripts: {}, devDependencies: {} };
  await fs.writeFile(path.join(stage, "package.json"), JSON.stringify(packaged, null, 2));
}

await fs.mkdir(path.dirname(vsix), { recursive: true });
const stage = await fs.mkdtemp(`${vsix}-`);
try {
  await assemble(stage);
  await createVSIX({
    cwd: stage,
    packagePath: vsix,
    target: values.server && `linux-${process.arch}`,
    dependencies: false,
    allowMissingRepository: true,
  });
} finally {
  await fs.rm(stage, { recursive: true });
}
