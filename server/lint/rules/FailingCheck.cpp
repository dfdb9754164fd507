#include "server/lint/Rule.h"

namespace tlsp {

// It runs passes, so `ide/lit/LitTest` finds it, apart from the other rules.
const Rule rules::failingCheck = {
    .name = "failing-check",
    .severity = Severity::Warning,
    .what = "A FileCheck line that does not match what the RUN line prints.",
    .why = "The test fails. Editors run it once the keys rest, and `check` "
           "only if this rule is selected.",
    .skips = "RUN lines whose output we [cannot be sure "
             "of](passes.md#which-run-lines-get-a-verdict).",
    .fix =
        "Updates the failing lines, and removes those that nothing in the "
        "output is like. It changes what the test asks for, so `--fix` never "
        "makes it.",
    .example = R"mlir(
// RUN: mlir-opt %s --cse | FileCheck %s
// CHECK: %[[SUM:.*]] = arith.addi
// CHECK: return %[[SUM]] : i64
func.func @twice(%n: i32) -> i32 {
  %sum = arith.addi %n, %n : i32
  return %sum : i32
})mlir",
    .fixedExample = R"mlir(
// RUN: mlir-opt %s --cse | FileCheck %s
// CHECK: %[[SUM:.*]] = arith.addi
// CHECK: return %[[SUM]] : i32
func.func @twice(%n: i32) -> i32 {
  %sum = arith.addi %n, %n : i32
  return %sum : i32
})mlir",
};

} // namespace tlsp
