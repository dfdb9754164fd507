// Takes the README's picture: node readme-picture.mjs VSIX PNG

import * as fs from "node:fs";
import * as path from "node:path";
import { install, withVSCode } from "./code-server.mjs";
import { extension } from "./extension.mjs";
import { until } from "./workbench.mjs";

const [vsix, png] = process.argv.slice(2);
const example = "classifier.mlir";
const options = {
  scale: 1.5,
  settings: {
    "editor.hover.above": false,
    "editor.lightbulb.enabled": "off",
    "editor.occurrencesHighlight": "off",
    "breadcrumbs.enabled": false,
  },
  prepare: (workspace) =>
    fs.cpSync(path.join(extension, "../examples", example), path.join(workspace, example)),
};

install(vsix);
await withVSCode(options, async (code) => {
  await code.open(example, /@classify/);
  await code.seesSquiggle();
  await code.sees(".view-line", /%batch: /);
  await code.sees(".codelens-decoration", /cast folds/);
  await until(() => code.hover("%batch,"), code.shows(".monaco-hover", /folds to/));
  const { x, y } = await code.page.locator(".editor-group-container").boundingBox();
  const hover = await code.page.locator(".monaco-hover:visible").boundingBox();
  const clip = { x, y, width: 880, height: hover.y + hover.height + 16 - y };
  await code.page.screenshot({ path: png, clip, animations: "disabled", timeout: 120_000 });
});
