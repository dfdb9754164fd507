// Command: tensor-lsp check --fix, then mlir-opt --generate-runtime-verification.
// Right: %four stays; docs/rules.md says that foldable-cast skips "casts that assert a size".
func.func @item(%t: tensor<?xf32>, %i: index) -> f32 {
  %four = tensor.cast %t : tensor<?xf32> to tensor<4xf32>
  %any = tensor.cast %four : tensor<4xf32> to tensor<?xf32>
  %x = tensor.extract %any[%i] : tensor<?xf32>
  return %x : f32
}
