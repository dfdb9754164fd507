// Command: tensor-lsp check --fix --select=ALL, then run @main.
// Right: it prints 6, as it does before the fix. (The padding is at most 0; MLIR's verifier allows that.)
func.func @crop(%t: tensor<8xf32>, %k: index) -> tensor<?xf32> {
  %z = arith.constant 0.0 : f32
  %h = affine.min affine_map<()[s0] -> (s0 - 8, 0)>()[%k]
  %p = tensor.pad %t low[0] high[%h] {
  ^bb0(%i: index):
    tensor.yield %z : f32
  } : tensor<8xf32> to tensor<?xf32>
  return %p : tensor<?xf32>
}
func.func @main() {
  %a = arith.constant dense<2.0> : tensor<8xf32>
  %k = arith.constant 6 : index
  %c0 = arith.constant 0 : index
  %r = call @crop(%a, %k) : (tensor<8xf32>, index) -> tensor<?xf32>
  %n = tensor.dim %r, %c0 : tensor<?xf32>
  vector.print %n : index
  return
}
