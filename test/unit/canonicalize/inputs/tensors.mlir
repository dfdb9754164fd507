// sound: the map is a permutation
func.func @f(%a: tensor<2x2xi32>, %b: tensor<2x2xi32>) -> tensor<2x2xi32> {
  %r = linalg.generic {indexing_maps = [affine_map<(i, j) -> (j, i)>, affine_map<(i, j) -> (j, i)>], iterator_types = ["parallel", "parallel"]}
      ins(%a : tensor<2x2xi32>) outs(%b : tensor<2x2xi32>) {
  ^bb0(%x: i32, %y: i32):
    linalg.yield %x : i32
  } -> tensor<2x2xi32>
  return %r : tensor<2x2xi32>
}

// -----

// faulty: linalg.generic
func.func @f(%a: tensor<2x2xi32>, %b: tensor<2x2xi32>) -> tensor<2x2xi32> {
  %r = linalg.generic {indexing_maps = [affine_map<(i) -> (0, i)>, affine_map<(i) -> (0, i)>], iterator_types = ["parallel"]}
      ins(%a : tensor<2x2xi32>) outs(%b : tensor<2x2xi32>) {
  ^bb0(%x: i32, %y: i32):
    linalg.yield %x : i32
  } -> tensor<2x2xi32>
  return %r : tensor<2x2xi32>
}

// -----

// sound: the stride is 1
func.func @f(%t: tensor<2xi32>, %x: i32, %d: tensor<9xi32>, %s: index) -> tensor<9xi32> {
  %f = linalg.fill ins(%x : i32) outs(%d : tensor<9xi32>) -> tensor<9xi32>
  %p = tensor.pad %t low[1] high[0] {
  ^bb0(%i: index):
    tensor.yield %x : i32
  } : tensor<2xi32> to tensor<3xi32>
  %r = tensor.insert_slice %p into %f[1] [3] [1] : tensor<3xi32> into tensor<9xi32>
  return %r : tensor<9xi32>
}

// -----

// sound: there is no low padding
func.func @f(%t: tensor<2xi32>, %x: i32, %d: tensor<9xi32>, %s: index) -> tensor<9xi32> {
  %f = linalg.fill ins(%x : i32) outs(%d : tensor<9xi32>) -> tensor<9xi32>
  %p = tensor.pad %t low[0] high[1] {
  ^bb0(%i: index):
    tensor.yield %x : i32
  } : tensor<2xi32> to tensor<3xi32>
  %r = tensor.insert_slice %p into %f[1] [3] [2] : tensor<3xi32> into tensor<9xi32>
  return %r : tensor<9xi32>
}

// -----

// faulty: arith.addi %arg3, %c1
func.func @f(%t: tensor<2xi32>, %x: i32, %d: tensor<9xi32>, %s: index) -> tensor<9xi32> {
  %f = linalg.fill ins(%x : i32) outs(%d : tensor<9xi32>) -> tensor<9xi32>
  %p = tensor.pad %t low[1] high[0] {
  ^bb0(%i: index):
    tensor.yield %x : i32
  } : tensor<2xi32> to tensor<3xi32>
  %r = tensor.insert_slice %p into %f[1] [3] [%s] : tensor<3xi32> into tensor<9xi32>
  return %r : tensor<9xi32>
}

// -----

// sound: the destination has the source's size
func.func @f(%a: tensor<?xi32>, %tiles: tensor<?x4xi32>) -> tensor<?xi32> {
  %z = arith.constant 0 : index
  %n = tensor.dim %a, %z : tensor<?xi32>
  %e = tensor.empty(%n) : tensor<?xi32>
  %p = linalg.pack %a inner_dims_pos = [0] inner_tiles = [4] into %tiles : tensor<?xi32> -> tensor<?x4xi32>
  %r = linalg.unpack %p inner_dims_pos = [0] inner_tiles = [4] into %e : tensor<?x4xi32> -> tensor<?xi32>
  return %r : tensor<?xi32>
}

// -----

// faulty: to tensor<1x?xi32>
func.func @f(%a: tensor<4x8x4xi32>, %n: index) -> tensor<?x?xi32> {
  %one = arith.constant 1 : index
  %r = tensor.extract_slice %a[0, 0, 0] [%one, %n, 1] [1, 1, 1] : tensor<4x8x4xi32> to tensor<?x?xi32>
  return %r : tensor<?x?xi32>
}

// -----

// faulty: tensor<1x2xi32> into tensor<4x8x4xi32>
func.func @f(%t: tensor<?x2xi32>, %a: tensor<4x8x4xi32>) -> tensor<4x8x4xi32> {
  %one = arith.constant 1 : index
  %r = tensor.insert_slice %t into %a[0, 0, 0] [%one, 2, 1] [1, 1, 1] : tensor<?x2xi32> into tensor<4x8x4xi32>
  return %r : tensor<4x8x4xi32>
}

// -----

// sound: the first unit dimension is the dropped one
func.func @f(%a: tensor<4x8x4xi32>) -> tensor<2x?xi32> {
  %one = arith.constant 1 : index
  %r = tensor.extract_slice %a[0, 0, 0] [1, 2, %one] [1, 1, 1] : tensor<4x8x4xi32> to tensor<2x?xi32>
  return %r : tensor<2x?xi32>
}

// -----

// sound: the IR is invalid only between two patterns
func.func @f(%a: tensor<2x3xi32>, %d: tensor<3x?xi32>) -> tensor<3x?xi32> {
  %c = tensor.cast %a : tensor<2x3xi32> to tensor<?x3xi32>
  %r = linalg.transpose ins(%c : tensor<?x3xi32>) outs(%d : tensor<3x?xi32>) permutation = [1, 0]
  return %r : tensor<3x?xi32>
}

// -----

// sound: padding can reach that size
func.func @f(%a: tensor<4xi32>, %x: i32, %n: index) -> tensor<6xi32> {
  %p = tensor.pad %a low[1] high[%n] {
  ^bb0(%i: index):
    tensor.yield %x : i32
  } : tensor<4xi32> to tensor<?xi32>
  %r = tensor.cast %p : tensor<?xi32> to tensor<6xi32>
  return %r : tensor<6xi32>
}

// -----

// faulty: tensor.from_elements
func.func @f() -> tensor<1xindex> {
  %p = ub.poison : index
  %r = tensor.from_elements %p : tensor<1xindex>
  return %r : tensor<1xindex>
}

// -----

// sound: the sparse constant is small
func.func @f() -> tensor<4x4xf32> {
  %c = arith.constant sparse<[[0, 0]], [1.0]> : tensor<4x4xf32>
  %r = arith.negf %c : tensor<4x4xf32>
  return %r : tensor<4x4xf32>
}

// -----

// faulty: tensor.pad %arg0 low
func.func @f(%a: tensor<4xi32, "e">, %x: i32, %n: index) -> tensor<?xi32, "e"> {
  %c = tensor.cast %a : tensor<4xi32, "e"> to tensor<?xi32, "e">
  %r = tensor.pad %c low[%n] high[0] {
  ^bb0(%i: index):
    tensor.yield %x : i32
  } : tensor<?xi32, "e"> to tensor<?xi32, "e">
  return %r : tensor<?xi32, "e">
}

// -----

// faulty: tensor.empty() : tensor<3x2xi32, "e">
func.func @f(%a: tensor<2x3xi32, "e">, %b: tensor<2x3x5xi32, "e">, %c: tensor<5x3x2xi32, "e">) -> tensor<5x3x2xi32, "e"> {
  %w = linalg.broadcast ins(%a : tensor<2x3xi32, "e">) outs(%b : tensor<2x3x5xi32, "e">) dimensions = [2]
  %r = linalg.transpose ins(%w : tensor<2x3x5xi32, "e">) outs(%c : tensor<5x3x2xi32, "e">) permutation = [2, 1, 0]
  return %r : tensor<5x3x2xi32, "e">
}
