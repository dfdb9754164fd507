// With the example plugin loaded, hover the results and the casts.
func.func @constants() -> (tensor<4xsi32>, tensor<4xi1>) {
  %high = arith.constant dense<5.1> : tensor<4xf32>
  %low = arith.constant dense<4.2> : tensor<4xf32>
  %sign = example.sign %high : tensor<4xf32> -> tensor<4xsi32>
  %less = example.less_than %high, %low : tensor<4xf32> -> tensor<4xi1>
  return %sign, %less : tensor<4xsi32>, tensor<4xi1>
}

func.func @buffers(%rows: memref<8x4xf32>, %copy: memref<?x4xf32>,
                   %ping: memref<4xf32>, %pong: memref<2xf32>) {
  %source = memref.cast %rows : memref<8x4xf32> to memref<?x4xf32>
  %front = memref.cast %ping : memref<4xf32> to memref<?xf32>
  %back = memref.cast %pong : memref<2xf32> to memref<?xf32>
  example.copy_rows %source to %copy through %front, %back
      : memref<?x4xf32> to memref<?x4xf32> through memref<?xf32>
  return
}
