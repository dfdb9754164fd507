// The last layer of an image classifier, as an exporter might write it.
func.func @classify(%features: tensor<8x512xf32>, %weights: tensor<512x10xf32>,
                    %bias: tensor<8x10xf32>) -> tensor<8x10xf32> {
  // The exporter forgets the batch size here.
  %batch = tensor.cast %features : tensor<8x512xf32> to tensor<?x512xf32>
  %logits = linalg.matmul
      ins(%batch, %weights : tensor<?x512xf32>, tensor<512x10xf32>)
      outs(%bias : tensor<8x10xf32>) -> tensor<8x10xf32>
  return %logits : tensor<8x10xf32>
}
