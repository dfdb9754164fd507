// Command: tensor-lsp check --fix
// Right: no change; docs/shapes.md says that callers are unknown "where anything but a call mentions the function".
module @m attributes {my.entry_point = @square} {
  func.func private @square(%t: tensor<?xf32>) -> tensor<?xf32> {
    %s = arith.mulf %t, %t : tensor<?xf32>
    return %s : tensor<?xf32>
  }
  func.func @test(%a: tensor<4xf32>) -> tensor<4xf32> {
    %d = tensor.cast %a : tensor<4xf32> to tensor<?xf32>
    %r = call @square(%d) : (tensor<?xf32>) -> tensor<?xf32>
    %e = tensor.cast %r : tensor<?xf32> to tensor<4xf32>
    return %e : tensor<4xf32>
  }
}
