// Runs the grammar through VS Code's own tokenizer.

import assert from "node:assert/strict";
import * as fs from "node:fs";
import { test } from "node:test";
import { require } from "./extension.mjs";

const oniguruma = require("vscode-oniguruma");
const { Registry } = require("vscode-textmate");

await oniguruma.loadWASM(fs.readFileSync(require.resolve("vscode-oniguruma/release/onig.wasm")));
const grammar = await new Registry({
  onigLib: Promise.resolve(oniguruma),
  loadGrammar: async () => require("./syntaxes/mlir.tmLanguage.json"),
}).loadGrammar("source.mlir");

/** Each line, with the innermost scope of the token that is marked in it. */
const samples = {
  "// «RUN:» mlir-opt %s | FileCheck %s": "keyword.control.directive.run",
  "// RUN: mlir-opt «%s»": "variable.other.substitution",
  "  //  «CHECK-NEXT:» return": "keyword.control.directive.check",
  "// «TILED-LABEL:» func": "keyword.control.directive.check",
  "// CHECK: %«[[SUM:.*]]» = arith.addi": "variable.other.capture",
  "// CHECK: «{{.*}}» [[0, 1]]": "string.regexp",
  "// «expected-error-re» @+1 {{bad {{.*}}}}": "keyword.control.directive.expectation",
  "// «tensor-lsp: ignore»[dead-code]": "keyword.control.directive.suppression",
  "«// NOTE: %a is tensor.cast»": "comment.line.double-slash",
  "«// -----»": "markup.heading.section",
  "«// ----- banner -----»": "comment.line.double-slash",
  "%a = «tensor.cast» %b": "entity.name.function.op",
  '«"my.op"»() : () -> ()': "entity.name.function.op",
  "a.b {«my.key» = 1}": "variable.other.property",
  'a.b {url = "«a//b»"}': "string.quoted.double",
  "return «%pair#1»": "variable.other.value",
  "cf.br «^bb1»": "entity.name.tag.block",
  'call «@"odd name"»()': "variable.other.constant.symbol",
  "tensor<4x«?»xf32>": "keyword.control.dynamic-dimension",
  "tensor<0x«f32»>": "support.type.element",
  "vector<[«4»]xi8>": "constant.numeric.dimension",
  "tensor<4x«!my.type»>": "entity.name.type.dialect",
  "dense<«1.5e-3»> : f8E4M3FN": "constant.numeric",
  "dense<1.5e-3> : «f8E4M3FN»": "support.type.builtin",
};

for (const [marked, scope] of Object.entries(samples)) {
  test(marked, () => {
    const { tokens, ruleStack } = grammar.tokenizeLine(marked.replace(/[«»]/g, ""), null);
    const token = tokens.find(({ startIndex }) => startIndex === marked.indexOf("«"));
    assert.equal(token?.scopes.at(-1), `${scope}.mlir`);
    assert.equal(token.endIndex, marked.indexOf("»") - 1);
    assert.equal(ruleStack.depth, 1);
  });
}

test("an unclosed string ends with its line", () => {
  assert.equal(grammar.tokenizeLine('a.b "unclosed', null).ruleStack.depth, 1);
});
