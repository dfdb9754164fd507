// Command: tensor-lsp check
// Right: error "'missing' does not reference a valid function".
func.func @f(%x: tensor<4xf32>, %o: tensor<4xf32>) -> tensor<4xf32> {
  %r = linalg.map { func.call {callee = @missing} } ins(%x : tensor<4xf32>) outs(%o : tensor<4xf32>)
  return %r : tensor<4xf32>
}
