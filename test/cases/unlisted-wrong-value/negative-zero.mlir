// Command: tensor-lsp check --fix, then lower with tosa-to-linalg and run @main.
// Right: it prints inf, since -0.0 + 0.0 is 0.0. Fixing a cast need not touch the addition.
func.func @clean(%x: tensor<1xf32>) -> tensor<1xf32> {
  %z = "tosa.const"() <{values = dense<0.0> : tensor<1xf32>}> : () -> tensor<1xf32>
  %d = tensor.cast %z : tensor<1xf32> to tensor<?xf32>
  %s = tensor.cast %d : tensor<?xf32> to tensor<1xf32>
  %r = tosa.add %x, %s : (tensor<1xf32>, tensor<1xf32>) -> tensor<1xf32>
  return %r : tensor<1xf32>
}
func.func @main() {
  %c0 = arith.constant 0 : index
  %one = arith.constant 1.0 : f32
  %x = arith.constant dense<-0.0> : tensor<1xf32>
  %r = call @clean(%x) : (tensor<1xf32>) -> tensor<1xf32>
  %v = tensor.extract %r[%c0] : tensor<1xf32>
  %q = arith.divf %one, %v : f32
  vector.print %q : f32
  return
}
