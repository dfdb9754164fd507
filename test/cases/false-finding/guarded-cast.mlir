// Command: tensor-lsp check
// Right: exit code 0. The cast is behind a test of that very size, and @main prints 2.
func.func private @first(%t: tensor<?xf32>) -> f32 {
  %c0 = arith.constant 0 : index
  %c4 = arith.constant 4 : index
  %n = tensor.dim %t, %c0 : tensor<?xf32>
  %is4 = arith.cmpi eq, %n, %c4 : index
  %r = scf.if %is4 -> f32 {
    %s = tensor.cast %t : tensor<?xf32> to tensor<4xf32>
    %x = tensor.extract %s[%c0] : tensor<4xf32>
    scf.yield %x : f32
  } else {
    %x = tensor.extract %t[%c0] : tensor<?xf32>
    scf.yield %x : f32
  }
  return %r : f32
}
func.func @main() {
  %a = arith.constant dense<2.0> : tensor<6xf32>
  %d = tensor.cast %a : tensor<6xf32> to tensor<?xf32>
  %r = call @first(%d) : (tensor<?xf32>) -> f32
  vector.print %r : f32
  return
}
