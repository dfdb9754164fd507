// Command: tensor-lsp check; then check --fix --select=ALL
// Right: an error at %summ, in any dialect. docs/real-files.md: "Each use of a value that nothing defines is an error".
util.func public @twice(%a: tensor<4xf32>) -> tensor<4xf32> {
  %sum = arith.addf %a, %a : tensor<4xf32>
  util.return %summ : tensor<4xf32>
}
