// Command: tensor-lsp check
// Right: error "expected '<' in tensor type" at %b.
func.func @f(%t: tensor<?xf32>) -> tensor<?xf32> {
  %a = arith.mulf %t, %t : tensor<?xf32>
  %b = arith.mulf %a, %a : tensor?xf32>
  return %b : tensor<?xf32>
}
