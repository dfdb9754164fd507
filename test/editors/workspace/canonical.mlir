func.func @project(%tokens: tensor<8x16xf32>, %keys: tensor<16x4xf32>,
                   %zeros: tensor<8x4xf32>) -> tensor<8x4xf32> {
  // Left over from the importer.
  %scores = linalg.matmul
      ins(%tokens, %keys : tensor<8x16xf32>, tensor<16x4xf32>)
      outs(%zeros : tensor<8x4xf32>) -> tensor<8x4xf32>  // Größe 🙂
  return %scores : tensor<8x4xf32>
}

func.func @width(%size: index) -> index {
  return %size : index
}
