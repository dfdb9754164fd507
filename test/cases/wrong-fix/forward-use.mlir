// Command: tensor-lsp check --fix. (Drop `zz`, and mlir-opt accepts this.)
// Right: the cast stays, for the loop in the block above uses it.
func.func @f(%t: tensor<4xf32>, %i: index, %n: index) -> f32 {
  cf.br ^first
^second:
  %r = zzscf.for %j = %i to %n step %n iter_args(%a = %d) -> (tensor<?xf32>) {
    zzscf.yield %a : tensor<?xf32>
  }
  return %x : f32
^first:
  %d = tensor.cast %t : tensor<4xf32> to tensor<?xf32>
  %x = tensor.extract %d[%i] : tensor<?xf32>
  cf.br ^second
}
