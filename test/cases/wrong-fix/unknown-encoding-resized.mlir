// Command: tensor-lsp check --fix
// Right: a type with an encoding that we cannot read keeps its shape.
func.func @like(%t: tensor<4xf32>) -> tensor<?xf32, #mhlo.bounds<8>> {
  %c0 = arith.constant 0 : index
  %d = tensor.cast %t : tensor<4xf32> to tensor<?xf32>
  %n = tensor.dim %d, %c0 : tensor<?xf32>
  %e = tensor.empty(%n) : tensor<?xf32, #mhlo.bounds<8>>
  return %e : tensor<?xf32, #mhlo.bounds<8>>
}
