import assert from "node:assert/strict";
import * as path from "node:path";
import { test } from "node:test";
import { bundle, extension, require, scratchFolder } from "./extension.mjs";

const source = path.join(extension, "src/anchor.ts");
const { Anchor } = require(bundle(source, path.join(scratchFolder(), "anchor.cjs")));

const text = "first\n  %a = op\nlast\n";

/** Anchors at the end of the second line, replaces `old`, and gives the text from the anchor on. */
function follow(old, replacement) {
  const anchor = new Anchor();
  anchor.place(text.indexOf("\nlast"), "  %a = op", text.indexOf("  %a"));
  anchor.move({ rangeOffset: text.indexOf(old), rangeLength: old.length, text: replacement });
  return (anchor.isLost ? "lost at " : "") + text.replace(old, replacement).slice(anchor.offset);
}

test("an anchor stays on its line", () => {
  assert.equal(follow("first", "one\ntwo"), "p\nlast\n");
  assert.equal(follow("\nlast", "\nnew\nlast"), "p\nnew\nlast\n");
  assert.equal(follow("op", "other"), "other\nlast\n");
});

test("an anchor finds its line in a reloaded text", () => {
  assert.equal(follow(text, "1\n2\n%a = op\n3\n"), "p\n3\n");
});

test("an anchor knows that its line is gone", () => {
  assert.equal(follow("  %a = op\n", ""), "lost at last\n");
});
