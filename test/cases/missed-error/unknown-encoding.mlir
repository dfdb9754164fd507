// Command: tensor-lsp check
// Right: an error, as from mlir-opt --allow-unregistered-dialect: 8 is not 16, whatever the encoding.
func.func @f(%a: tensor<4x8xf32, #my.enc>, %b: tensor<16x2xf32>, %c: tensor<4x2xf32>) -> tensor<4x2xf32> {
  %r = linalg.matmul ins(%a, %b : tensor<4x8xf32, #my.enc>, tensor<16x2xf32>) outs(%c : tensor<4x2xf32>) -> tensor<4x2xf32>
  return %r : tensor<4x2xf32>
}
