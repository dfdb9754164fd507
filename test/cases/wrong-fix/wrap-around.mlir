// Command: tensor-lsp check --fix, then run @main.
// Right: it prints 6. An arith.muli without overflow flags wraps, so the remainder is -2.
func.func @slot(%t: tensor<?xf32>, %four: tensor<4xf32>, %p: i1) -> index {
  %c0 = arith.constant 0 : index
  %c4 = arith.constant 4 : index
  %k = arith.constant 6364136223846793005 : index
  %n = tensor.dim %t, %c0 : tensor<?xf32>
  %hash = arith.muli %n, %k : index
  %rest = arith.remsi %hash, %c4 : index
  %below = arith.minsi %rest, %c0 : index
  %size = arith.subi %c4, %below : index
  %e = tensor.empty(%size) : tensor<?xf32>
  %d = tensor.cast %four : tensor<4xf32> to tensor<?xf32>
  %s = arith.select %p, %e, %d : tensor<?xf32>
  %length = tensor.dim %s, %c0 : tensor<?xf32>
  return %length : index
}
func.func @main() {
  %a = arith.constant dense<2.0> : tensor<2xf32>
  %b = arith.constant dense<2.0> : tensor<4xf32>
  %p = arith.constant true
  %d = tensor.cast %a : tensor<2xf32> to tensor<?xf32>
  %r = call @slot(%d, %b, %p) : (tensor<?xf32>, tensor<4xf32>, i1) -> index
  vector.print %r : index
  return
}
