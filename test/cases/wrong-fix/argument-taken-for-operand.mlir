// Command: tensor-lsp check --fix --select=ALL, or canonicalize. The syntax is TPP's; the sum is carried round the loop.
// Right: no change, since the unknown op may bind %total anew.
func.func @sum(%n: i64, %deltas: memref<?xf64>, %k: i64) -> i64 {
  %total = arith.constant 0 : i64
  %r = perf.bench (%n : i64, %deltas : memref<?xf64>) iter_args(%total : i64) {
    %next = arith.addi %total, %k : i64
    perf.yield %next : i64
  } -> i64
  return %r : i64
}
