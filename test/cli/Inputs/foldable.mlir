func.func @first(%x: tensor<4xf32>, %i: index) -> f32 {
  %any = tensor.cast %x : tensor<4xf32> to tensor<?xf32>
  %item = tensor.extract %any[%i] : tensor<?xf32> // stays
  return %item : f32
}
