func.func @main(%x: tensor<?x6x6x2xf32>, %y: tensor<?x6x6x2xf32>, %w: tensor<3x3x2x2xf32>, %b: tensor<4xf32>) -> (tensor<?x72xf32>, tensor<?x3xi32>) {
  %zero = "tosa.const"() <{values = dense<0.0> : tensor<1xf32>}> : () -> tensor<1xf32>
  %shift = "tosa.const"() <{values = dense<0> : tensor<1xi8>}> : () -> tensor<1xi8>
  %sum = tosa.add %x, %y : (tensor<?x6x6x2xf32>, tensor<?x6x6x2xf32>) -> tensor<?x6x6x2xf32>
  %deep = tosa.depthwise_conv2d %sum, %w, %b, %zero, %zero {acc_type = f32, dilation = array<i64: 1, 1>, pad = array<i64: 1, 1, 1, 1>, stride = array<i64: 1, 1>} : (tensor<?x6x6x2xf32>, tensor<3x3x2x2xf32>, tensor<4xf32>, tensor<1xf32>, tensor<1xf32>) -> tensor<?x6x6x4xf32>
  %pool = tosa.avg_pool2d %deep, %zero, %zero {acc_type = f32, kernel = array<i64: 2, 2>, pad = array<i64: 0, 0, 0, 0>, stride = array<i64: 2, 2>} : (tensor<?x6x6x4xf32>, tensor<1xf32>, tensor<1xf32>) -> tensor<?x3x3x4xf32>
  %mean = tosa.reduce_sum %pool {axis = 3 : i32} : (tensor<?x3x3x4xf32>) -> tensor<?x3x3x1xf32>
  %scaled = tosa.mul %pool, %mean, %shift : (tensor<?x3x3x4xf32>, tensor<?x3x3x1xf32>, tensor<1xi8>) -> tensor<?x3x3x4xf32>
  %both = tosa.concat %scaled, %pool {axis = 0 : i32} : (tensor<?x3x3x4xf32>, tensor<?x3x3x4xf32>) -> tensor<?x3x3x4xf32>
  %padding = tosa.const_shape {values = dense<[1, 3, 0, 0, 0, 0, 0, 0]> : tensor<8xindex>} : () -> !tosa.shape<8>
  %padded = tosa.pad %both, %padding, %zero : (tensor<?x3x3x4xf32>, !tosa.shape<8>, tensor<1xf32>) -> tensor<?x3x3x4xf32>
  %turned = tosa.transpose %padded {perms = array<i32: 3, 0, 1, 2>} : (tensor<?x3x3x4xf32>) -> tensor<4x?x3x3xf32>
  %flipped = tosa.reverse %turned {axis = 1 : i32} : (tensor<4x?x3x3xf32>) -> tensor<4x?x3x3xf32>
  %rows = tosa.const_shape {values = dense<[-1, 72]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %flat = tosa.reshape %flipped, %rows : (tensor<4x?x3x3xf32>, !tosa.shape<2>) -> tensor<?x72xf32>
  %start = tosa.const_shape {values = dense<[0, 1, 0, 0]> : tensor<4xindex>} : () -> !tosa.shape<4>
  %size = tosa.const_shape {values = dense<[1, -1, 3, 3]> : tensor<4xindex>} : () -> !tosa.shape<4>
  %part = tosa.slice %flipped, %start, %size : (tensor<4x?x3x3xf32>, !tosa.shape<4>, !tosa.shape<4>) -> tensor<1x?x3x3xf32>
  %cube = tosa.const_shape {values = dense<[-1, 3, 3]> : tensor<3xindex>} : () -> !tosa.shape<3>
  %squares = tosa.reshape %part, %cube : (tensor<1x?x3x3xf32>, !tosa.shape<3>) -> tensor<?x3x3xf32>
  %product = tosa.matmul %squares, %squares, %zero, %zero : (tensor<?x3x3xf32>, tensor<?x3x3xf32>, tensor<1xf32>, tensor<1xf32>) -> tensor<?x3x3xf32>
  %best = tosa.argmax %product {axis = 2 : i32} : (tensor<?x3x3xf32>) -> tensor<?x3xi32>
  return %flat, %best : tensor<?x72xf32>, tensor<?x3xi32>
}
