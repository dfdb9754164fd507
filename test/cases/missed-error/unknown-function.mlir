// Command: tensor-lsp check
// Right: an error; the header gives %a the type tensor<4xf32>.
util.func public @f(%a: tensor<4xf32>) -> tensor<8xf32> {
  %r = arith.addf %a, %a : tensor<8xf32>
  util.return %r : tensor<8xf32>
}
