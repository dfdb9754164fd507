// Command: tensor-lsp check. The syntax is made up.
// Right: no error.
func.func @sum(%x: tensor<4xf32>) -> f32 {
  %r = my.reduce %x using arith.addf : tensor<4xf32> -> f32
  return %r : f32
}
