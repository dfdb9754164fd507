// Each chunk has one error, which jaxlib finds too.

// error: %a and %b to have the same shape, but they are 'tensor<8x16xf32>' and 'tensor<16x4xf32>'
func.func @f(%a: tensor<8x16xf32>, %b: tensor<16x4xf32>) {
  %r = stablehlo.add %a, %b : (tensor<8x16xf32>, tensor<16x4xf32>) -> tensor<8x16xf32>
  return
}

// -----

// error: %r and %a to have the same element type, but they have 'f16' and 'f32'
func.func @f(%a: tensor<4xf32>) {
  %r = stablehlo.negate %a : (tensor<4xf32>) -> tensor<4xf16>
  return
}

// -----

// error: %a must be a ranked tensor of floats or complex numbers
func.func @f(%a: tensor<4xi32>) {
  %r = stablehlo.sqrt %a : tensor<4xi32>
  return
}

// -----

// error: %r and %a to have the same shape
func.func @f(%a: tensor<?xf32, #stablehlo.bounds<4>>) {
  %r = stablehlo.abs %a : (tensor<?xf32, #stablehlo.bounds<4>>) -> tensor<5xf32>
  return
}

// -----

// error: dim 1 of %r (2) to equal 4
func.func @f(%a: tensor<4xf32>) {
  %r = stablehlo.bitcast_convert %a : (tensor<4xf32>) -> tensor<4x2xi8>
  return
}

// -----

// error: %p and %a to have the same shape
func.func @f(%p: tensor<3xi1>, %a: tensor<4xf32>) {
  %r = stablehlo.select %p, %a, %a : tensor<3xi1>, tensor<4xf32>
  return
}

// -----

// error: dim 1 of %a (16) to equal dim 0 of %b (4)
func.func @f(%a: tensor<8x16xf32>, %b: tensor<4x2xf32>) {
  %r = stablehlo.dot_general %a, %b, contracting_dims = [1] x [0] : (tensor<8x16xf32>, tensor<4x2xf32>) -> tensor<8x2xf32>
  return
}

// -----

// error: to lie within the rank of %a (2), but has 2
func.func @f(%a: tensor<8x4xf32>) {
  %r = stablehlo.dot_general %a, %a, contracting_dims = [2] x [1] : (tensor<8x4xf32>, tensor<8x4xf32>) -> tensor<8x8xf32>
  return
}

// -----

// error: dim 0 of %r (9) to equal 7 = 4 + 3
func.func @f(%a: tensor<4xf32>, %b: tensor<3xf32>) {
  %r = stablehlo.concatenate %a, %b, dim = 0 : (tensor<4xf32>, tensor<3xf32>) -> tensor<9xf32>
  return
}

// -----

// error: dim 0 of %a (3) to be 1 or to equal dim 1 of %r (4)
func.func @f(%a: tensor<3xf32>) {
  %r = stablehlo.broadcast_in_dim %a, dims = [1] : (tensor<3xf32>) -> tensor<3x4xf32>
  return
}

// -----

// error: 'tensor<3x3xf32>' has 9 and 'tensor<2x4xf32>' has 8
func.func @f(%a: tensor<2x4xf32>) {
  %r = stablehlo.reshape %a : (tensor<2x4xf32>) -> tensor<3x3xf32>
  return
}

// -----

// error: %r to have a static shape
func.func @f(%a: tensor<2x4xf32>) {
  %r = stablehlo.reshape %a : (tensor<2x4xf32>) -> tensor<?xf32>
  return
}

// -----

// error: dim 1 of %r (3) to equal element 1 of %n (4)
func.func @f(%a: tensor<?xf32>) {
  %n = stablehlo.constant dense<[2, 4]> : tensor<2xi32>
  %r = stablehlo.dynamic_reshape %a, %n : (tensor<?xf32>, tensor<2xi32>) -> tensor<?x3xf32>
  return
}

// -----

// error: each dim of %a at most once in 'dims', but has 1 twice
func.func @f(%a: tensor<2x4xf32>) {
  %r = stablehlo.transpose %a, dims = [1, 1] : (tensor<2x4xf32>) -> tensor<4x4xf32>
  return
}

// -----

// error: 5 to be at most dim 0 of %a (4)
func.func @f(%a: tensor<4xf32>) {
  %r = stablehlo.slice %a [1:5] : (tensor<4xf32>) -> tensor<4xf32>
  return
}

// -----

// error: dim 0 of %r (7) to equal 10
func.func @f(%a: tensor<4xf32>, %s: tensor<f32>) {
  %r = stablehlo.pad %a, %s, low = [1], high = [2], interior = [1] : (tensor<4xf32>, tensor<f32>) -> tensor<7xf32>
  return
}

// -----

// error: dim 1 of %r (4) to equal 3 = (8 - 3) floordiv 2 + 1
func.func @f(%a: tensor<1x8x2xf32>, %k: tensor<3x2x5xf32>) {
  %r = stablehlo.convolution(%a, %k) dim_numbers = [b, 0, f]x[0, i, o]->[b, 0, f], window = {stride = [2]} {batch_group_count = 1 : i64, feature_group_count = 1 : i64} : (tensor<1x8x2xf32>, tensor<3x2x5xf32>) -> tensor<1x4x5xf32>
  return
}

// -----

// error: flags in 'reverse' to be 1, but it is 2
func.func @f(%a: tensor<1x8x2xf32>, %k: tensor<3x2x5xf32>) {
  %r = stablehlo.convolution(%a, %k) dim_numbers = [b, 0, f]x[0, i, o]->[b, 0, f], window = {reverse = [true, true]} {batch_group_count = 1 : i64, feature_group_count = 1 : i64} : (tensor<1x8x2xf32>, tensor<3x2x5xf32>) -> tensor<1x6x5xf32>
  return
}

// -----

// error: dim 0 of %r (4) to equal dim 0 of %a (2)
func.func @f(%a: tensor<2x4xf32>, %s: tensor<f32>) {
  %r = stablehlo.reduce(%a init: %s) applies stablehlo.add across dimensions = [1] : (tensor<2x4xf32>, tensor<f32>) -> tensor<4xf32>
  return
}

// -----

// error: argument #0 of its body to have the element type of %s ('f32') or a wider one
func.func @f(%a: tensor<4xf32>, %s: tensor<f32>) {
  %r = stablehlo.reduce(%a init: %s) across dimensions = [0] : (tensor<4xf32>, tensor<f32>) -> tensor<f32>
   reducer(%x: tensor<i32>, %y: tensor<i32>) {
    stablehlo.return %x : tensor<i32>
  }
  return
}

// -----

// error: dim 0 of %r (2) to equal dim 0 of %i (3)
func.func @f(%a: tensor<4x6xf32>, %i: tensor<3x1xi32>) {
  %r = "stablehlo.gather"(%a, %i) <{dimension_numbers = #stablehlo.gather<offset_dims = [1], collapsed_slice_dims = [0], start_index_map = [0], index_vector_dim = 1>, slice_sizes = array<i64: 1, 6>}> : (tensor<4x6xf32>, tensor<3x1xi32>) -> tensor<2x6xf32>
  return
}

// -----

// error: value #0 that region #1 returns and %a to have the same type
func.func @f(%a: tensor<4xf32>, %b: tensor<5xf32>, %p: tensor<i1>) {
  %r = stablehlo.while(%x = %a) : tensor<4xf32>
  cond {
    stablehlo.return %p : tensor<i1>
  } do {
    stablehlo.return %b : tensor<5xf32>
  }
  return
}

// -----

// error: %r#0 and %a to have the same shape
func.func @f(%a: tensor<4xf32>) {
  %r:2 = stablehlo.rng_bit_generator %a, algorithm = DEFAULT : (tensor<4xf32>) -> (tensor<2xf32>, tensor<4xf32>)
  return
}

// -----

// error: the id 1 in replica_groups
func.func @f(%a: tensor<4xf32>) {
  %r = "stablehlo.all_gather"(%a) <{all_gather_dim = 0 : i64, replica_groups = dense<[[0, 2]]> : tensor<1x2xi64>}> : (tensor<4xf32>) -> tensor<8xf32>
  return
}

// -----

// error: the type of its decomposition @f
func.func @f(%a: tensor<4xf32>) {
  %r = stablehlo.composite "my.op" %a {decomposition = @f} : (tensor<4xf32>) -> tensor<4xf32>
  return
}

// -----

// error: requires a single operand
func.func @f(%a: tensor<4xf32>) {
  %r = stablehlo.tanh %a, %a : tensor<4xf32>
  return
}

// -----

// error: did you mean 'stablehlo.multiply'?
func.func @f(%a: tensor<4xf32>) {
  %r = stablehlo.mutliply %a, %a : tensor<4xf32>
  return
}

// -----

// error: did you mean 'stablehlo.subtract'?
func.func @f(%a: tensor<4xf32>) {
  %r = stablehlo.sub %a, %a : tensor<4xf32>
  return
}

// -----

// error: did you mean 'stablehlo.add'?
func.func @f(%a: tensor<4xf32>) {
  %r = "stablehlo.ad"(%a, %a) : (tensor<4xf32>, tensor<4xf32>) -> tensor<4xf32>
  return
}

// -----

// error: expected 'dims'
func.func @f(%a: tensor<4xf32>) {
  %r = stablehlo.reverse %a, dim = [0] : tensor<4xf32>
  return
}

// -----

// error: expected one of [EQ, NE
func.func @f(%a: tensor<4xf32>) {
  %r = stablehlo.compare LTE, %a, %a : (tensor<4xf32>, tensor<4xf32>) -> tensor<4xi1>
  return
}

// -----

// error: expected SSA operand
func.func @f(%a: tensor<4xf32>) {
  %r = stablehlo.add %a, a : tensor<4xf32>
  return
}

// -----

// error: has no custom assembly form
func.func @f(%a: tensor<4xf32>) {
  %r = stablehlo.sort %a : tensor<4xf32>
  return
}

// -----

// error: expected one of offset_dims
func.func @f(%a: tensor<4xf32>) {
  %r = stablehlo.abs %a {note = #stablehlo.gather<offset_dim = [0]>} : tensor<4xf32>
  return
}

// -----

// error: unknown
func.func @f(%t: !stablehlo.tokn) {
  return
}

// -----

// error: dim 0 has the static size 4, so its bound must be '?'
func.func @f(%a: tensor<4xf32, #stablehlo.bounds<4>>) {
  return
}

// -----

// error: dim 0 of %r (2) to equal dim 0 of %a (4)
func.func @f(%a: tensor<4xf32>) {
  %r = "stablehlo.all_reduce"(%a) <{replica_groups = #stablehlo.replica_group_mesh_axes<mesh = @f, axes = []>}> ({
  ^bb0(%x: tensor<f32>, %y: tensor<f32>):
    stablehlo.return %x : tensor<f32>
  }) : (tensor<4xf32>) -> tensor<2xf32>
  return
}
