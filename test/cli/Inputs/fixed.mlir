func.func @first(%x: tensor<4xf32>, %i: index) -> f32 {
  %item = tensor.extract %x[%i] : tensor<4xf32> // stays
  return %item : f32
}
