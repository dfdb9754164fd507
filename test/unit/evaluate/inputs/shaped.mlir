// One element of a tensor of 10^12 costs what one of a small tensor does.
// gives: 1999997 : index
func.func @main() -> index {
  %all = tensor.generate {
  ^bb0(%i: index, %j: index):
    %sum = index.add %i, %j
    tensor.yield %sum : index
  } : tensor<1000000x1000000xindex>
  %part = tensor.extract_slice %all[999998, 999999] [1, 1] [1, 1] : tensor<1000000x1000000xindex> to tensor<index>
  %one = tensor.extract %part[] : tensor<index>
  return %one : index
}

// -----
// gives: dense<[[3, 4], [1, 2]]> : tensor<2x2xi8>
// gives: dense<[[0, 0], [1, 2]]> : tensor<2x2xi8>
// gives: dense<[[0, 9], [0, 0]]> : tensor<2x2xi8>
func.func @main() -> (tensor<2x2xi8>, tensor<2x2xi8>, tensor<2x2xi8>) {
  %rows = arith.constant dense<[[1, 2], [3, 4]]> : tensor<2x2xi8>
  %order = arith.constant dense<[[1], [0]]> : tensor<2x1xindex>
  %swapped = tensor.gather %rows[%order] gather_dims([0]) : (tensor<2x2xi8>, tensor<2x1xindex>) -> tensor<2x2xi8>
  %zeros = arith.constant dense<0> : tensor<2x2xi8>
  %row = arith.constant dense<[[1, 2]]> : tensor<1x2xi8>
  %place = arith.constant dense<1> : tensor<1x1xindex>
  %put = tensor.scatter %row into %zeros[%place] scatter_dims([0]) unique : (tensor<1x2xi8>, tensor<2x2xi8>, tensor<1x1xindex>) -> tensor<2x2xi8>
  %sparse = arith.constant sparse<[[0, 1]], [9]> : tensor<2x2xi8>
  return %swapped, %put, %sparse : tensor<2x2xi8>, tensor<2x2xi8>, tensor<2x2xi8>
}

// -----
// gives: dense<[513, 1027]> : tensor<2xi16>
// gives: dense<[7, 8]> : tensor<2xi16>
memref.global "private" @bytes : memref<5xi8> = dense<[0, 1, 2, 3, 4]>
func.func @main() -> (memref<2xi16>, tensor<2xi16>) {
  %c1 = arith.constant 1 : index
  %bytes = memref.get_global @bytes : memref<5xi8>
  %words = memref.view %bytes[%c1][] : memref<5xi8> to memref<2xi16>
  %blob = arith.constant dense_resource<blob> : tensor<2xi16>
  return %words, %blob : memref<2xi16>, tensor<2xi16>
}
{-# dialect_resources: { builtin: { blob: "0x0200000007000800" } } #-}

// -----
// gives: ( 1, 3, 6 )
// gives: ( 10, 11, 13 )
// gives: ( ( 1, 2, 3 ), ( 2, 4, 6 ), ( 3, 6, 9 ) )
// gives: ( 7, 1, 2 )
// gives: 4
func.func @main() {
  %v = arith.constant dense<[1, 2, 3]> : vector<3xi32>
  %ten = arith.constant dense<10> : vector<i32>
  %with:2 = vector.scan <add>, %v, %ten {inclusive = true, reduction_dim = 0} : vector<3xi32>, vector<i32>
  vector.print %with#0 : vector<3xi32>
  %without:2 = vector.scan <add>, %v, %ten {inclusive = false, reduction_dim = 0} : vector<3xi32>, vector<i32>
  vector.print %without#0 : vector<3xi32>
  %outer = vector.outerproduct %v, %v : vector<3xi32>, vector<3xi32>
  vector.print %outer : vector<3x3xi32>
  %t = arith.constant dense<[1, 2, 3]> : tensor<3xi32>
  %before = arith.constant -1 : index
  %seven = arith.constant 7 : i32
  %halo = vector.transfer_read %t[%before], %seven : tensor<3xi32>, vector<3xi32>
  vector.print %halo : vector<3xi32>
  %odd = arith.constant dense<[true, false, true]> : vector<3xi1>
  %sum = vector.mask %odd { vector.reduction <add>, %v : vector<3xi32> into i32 } : vector<3xi1> -> i32
  vector.print %sum : i32
  return
}

// -----
// gives: dense<[[[[104], [110]], [[113], [124]]]]> : tensor<1x2x2x1xi32>
// gives: dense<[[[[4]]]]> : tensor<1x1x1x1xi8>
// gives: dense<[[[[3]]]]> : tensor<1x1x1x1xi8>
// gives: dense<[[[[1], [1], [2]], [[3], [3], [4]]]]> : tensor<1x2x3x1xi8>
// gives: dense<[[[[1], [1]], [[2], [2]]]]> : tensor<1x2x2x1xi8>
// gives: dense<[[[7, 10], [15, 22]]]> : tensor<1x2x2xi32>
!image = tensor<1x2x2x1xi8>
!point = tensor<1xi8>
func.func @main() -> (tensor<1x2x2x1xi32>, tensor<1x1x1x1xi8>, tensor<1x1x1x1xi8>, tensor<1x2x3x1xi8>, !image, tensor<1x2x2xi32>) {
  %x = arith.constant dense<[[[[1], [2]], [[3], [4]]]]> : !image
  %zero = arith.constant dense<0> : !point
  %bias = arith.constant dense<100> : tensor<1xi32>
  %kernel = arith.constant dense<[[[[0], [1]], [[2], [4]]]]> : !image
  %conv = tosa.conv2d %x, %kernel, %bias, %zero, %zero {acc_type = i32, dilation = array<i64: 1, 1>, pad = array<i64: 1, 0, 1, 0>, stride = array<i64: 1, 1>} : (!image, !image, tensor<1xi32>, !point, !point) -> tensor<1x2x2x1xi32>
  %max = tosa.max_pool2d %x {kernel = array<i64: 2, 2>, pad = array<i64: 0, 0, 0, 0>, stride = array<i64: 1, 1>} : (!image) -> tensor<1x1x1x1xi8>
  %mean = tosa.avg_pool2d %x, %zero, %zero {acc_type = i32, kernel = array<i64: 2, 2>, pad = array<i64: 0, 0, 0, 0>, stride = array<i64: 1, 1>} : (!image, !point, !point) -> tensor<1x1x1x1xi8>
  %scale = tosa.const_shape {values = dense<[1, 1, 3, 1]> : tensor<4xindex>} : () -> !tosa.shape<4>
  %offset = tosa.const_shape {values = dense<0> : tensor<2xindex>} : () -> !tosa.shape<2>
  %border = tosa.const_shape {values = dense<[0, -1]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %wider = tosa.resize %x, %scale, %offset, %border {mode = NEAREST_NEIGHBOR} : (!image, !tosa.shape<4>, !tosa.shape<2>, !tosa.shape<2>) -> tensor<1x2x3x1xi8>
  %factor = arith.constant dense<1073741824> : tensor<1xi32>
  %shift = arith.constant dense<31> : !point
  %half = tosa.rescale %x, %factor, %shift, %zero, %zero {scale32 = true, rounding_mode = SINGLE_ROUND, per_channel = false, input_unsigned = false, output_unsigned = false} : (!image, tensor<1xi32>, !point, !point, !point) -> !image
  %m = arith.constant dense<[[[1, 2], [3, 4]]]> : tensor<1x2x2xi8>
  %square = tosa.matmul %m, %m, %zero, %zero : (tensor<1x2x2xi8>, tensor<1x2x2xi8>, !point, !point) -> tensor<1x2x2xi32>
  return %conv, %max, %mean, %wider, %half, %square : tensor<1x2x2x1xi32>, tensor<1x1x1x1xi8>, tensor<1x1x1x1xi8>, tensor<1x2x3x1xi8>, !image, tensor<1x2x2xi32>
}

// -----
// A write to a clone leaves its source alone.
// gives: 1 : i32
func.func @main() -> i32 {
  %c0 = arith.constant 0 : index
  %one = arith.constant 1 : i32
  %two = arith.constant 2 : i32
  %a = memref.alloc() : memref<1xi32>
  memref.store %one, %a[%c0] : memref<1xi32>
  %b = bufferization.clone %a : memref<1xi32> to memref<1xi32>
  memref.store %two, %b[%c0] : memref<1xi32>
  %x = memref.load %a[%c0] : memref<1xi32>
  return %x : i32
}
