import assert from "node:assert/strict";
import * as path from "node:path";
import { test } from "node:test";
import { bundle, extension, require, scratchFolder } from "./extension.mjs";

const source = path.join(extension, "src/anchor.ts");
const { Anchor } = require(bundle(source, path.join(scratchFolder(), "anchor.cjs")));

const first = "func.func @first() {\n  %a = op\n}\n";
const second = "func.func @second() {\n  %a = op\n  twin\n  twin // 2\n}\n";
const text = first + second;

/** Anchors on the last `word`. Gives a function that edits, and tells the anchor's line. */
function anchorAt(word, present = text) {
  const anchor = new Anchor();
  const rowOf = (offset) => present.slice(0, offset).split("\n").length - 1;
  const settle = (row, column) => {
    const lines = present.split("\n");
    const start = lines.slice(0, row).join("").length + row;
    anchor.place(start + column, lines[row], start);
    anchor.remember(lines, row);
  };
  settle(rowOf(present.lastIndexOf(word)), 2);
  return (old, replacement) => {
    const at = present.lastIndexOf(old);
    present = present.slice(0, at) + replacement + present.slice(at + old.length);
    anchor.move({ rangeOffset: at, rangeLength: old.length, text: replacement });
    const row = anchor.isLost ? anchor.seek(present.split("\n")).line : rowOf(anchor.offset);
    if (anchor.isLost) return `lost in ${row}`;
    settle(row, 2);
    return row;
  };
}

test("an anchor stays on its line", () => {
  const edit = anchorAt("%a");
  assert.equal(edit("func.func @first", "\n\nfunc.func @first"), 6);
  assert.equal(edit("%a =", "%b ="), 6);
  assert.equal(edit("  twin //", "\n  twin //"), 6);
});

test("an anchor finds its line in a reloaded text, by its text or its result", () => {
  assert.equal(anchorAt("%a")(text, second + first), 1);
  assert.equal(anchorAt("%a")(text, `\n${text.replaceAll("op", "other")}`), 5);
  assert.equal(anchorAt("%a", first + first)(first + first, `\n${first}${first}`), 5);
});

test("an anchor knows that its line is gone, and that it is back", () => {
  const edit = anchorAt("%a");
  assert.equal(edit("  %a = op\n", ""), "lost in 3");
  assert.equal(edit("  twin\n", "  %a = op\n  twin\n"), 4);
});

test("an anchor takes no namesake for its line or its function", () => {
  assert.equal(anchorAt("twin", text.replace(" // 2", ""))("  twin\n", ""), "lost in 3");
  assert.throws(() => anchorAt("%a", first + first)(first, ""), /@first is gone/);
  const edit = anchorAt("%a");
  assert.throws(() => edit(second, ""), /@second is gone/);
  assert.equal(edit(first, text), 4);
});
