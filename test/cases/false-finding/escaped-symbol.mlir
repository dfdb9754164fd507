// Command: tensor-lsp check --select=ALL
// Right: no finding; both calls go to one function, and @main prints 5 and 7.
func.func private @"café"(%t: tensor<?xf32>) -> index {
  %c0 = arith.constant 0 : index
  %s = arith.mulf %t, %t : tensor<?xf32>
  %n = tensor.dim %s, %c0 : tensor<?xf32>
  return %n : index
}
func.func @main() {
  %a = arith.constant dense<2.0> : tensor<5xf32>
  %b = arith.constant dense<2.0> : tensor<7xf32>
  %d = tensor.cast %a : tensor<5xf32> to tensor<?xf32>
  %e = tensor.cast %b : tensor<7xf32> to tensor<?xf32>
  %r = call @"café"(%d) : (tensor<?xf32>) -> index
  %q = call @"caf\C3\A9"(%e) : (tensor<?xf32>) -> index
  vector.print %r : index
  vector.print %q : index
  return
}
