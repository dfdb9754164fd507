// sound: the layout is static
func.func @f(%m: memref<2xi32>) -> memref<2xi32> {
  %r = memref.reinterpret_cast %m to offset: [0], sizes: [2], strides: [1] : memref<2xi32> to memref<2xi32>
  return %r : memref<2xi32>
}

// -----

// sound: the stride is the buffer's own
func.func @f(%m: memref<2xi32, strided<[?]>>) -> memref<2xi32, strided<[?]>> {
  %base, %offset, %size, %stride = memref.extract_strided_metadata %m : memref<2xi32, strided<[?]>> -> memref<i32>, index, index, index
  %r = memref.reinterpret_cast %m to offset: [0], sizes: [2], strides: [%stride] : memref<2xi32, strided<[?]>> to memref<2xi32, strided<[?]>>
  return %r : memref<2xi32, strided<[?]>>
}

// -----

// faulty: memref.reinterpret_cast %arg0 to offset: [0]
func.func @f(%m: memref<2xi32, strided<[1], offset: ?>>) -> memref<2xi32, strided<[1], offset: ?>> {
  %r = memref.reinterpret_cast %m to offset: [0], sizes: [2], strides: [1] : memref<2xi32, strided<[1], offset: ?>> to memref<2xi32, strided<[1], offset: ?>>
  return %r : memref<2xi32, strided<[1], offset: ?>>
}

// -----

// sound: nothing writes to the buffer
func.func @f(%t: tensor<4xi32>, %i: index) -> i32 {
  %m = bufferization.to_buffer %t : tensor<4xi32> to memref<4xi32>
  %r = memref.load %m[%i] : memref<4xi32>
  return %r : i32
}

// -----

// faulty: memref.load
func.func @f(%t: tensor<4xi32>, %i: index, %x: i32) -> i32 {
  %m = bufferization.to_buffer %t : tensor<4xi32> to memref<4xi32>
  memref.store %x, %m[%i] : memref<4xi32>
  %r = memref.load %m[%i] : memref<4xi32>
  return %r : i32
}

// -----

// faulty: memref<?xi32> to memref<8xi32>
func.func @f(%m: memref<6xi32>, %i: index) -> i32 {
  %any = memref.cast %m : memref<6xi32> to memref<?xi32>
  %long = memref.cast %any : memref<?xi32> to memref<8xi32>
  %r = memref.load %long[%i] : memref<8xi32>
  return %r : i32
}

// -----

// sound: no write comes between
func.func @f(%m: memref<4xi32>, %i: index, %x: i32) -> i32 {
  %t = tensor.generate {
  ^bb0(%j: index):
    %e = memref.load %m[%j] : memref<4xi32>
    tensor.yield %e : i32
  } : tensor<4xi32>
  %r = tensor.extract %t[%i] : tensor<4xi32>
  memref.store %x, %m[%i] : memref<4xi32>
  return %r : i32
}

// -----

// faulty: memref.dim
func.func @f(%m: memref<?x?x?xi32, strided<[?, ?, ?], offset: ?>>, %n: index) -> index {
  %one = arith.constant 1 : index
  %v = memref.subview %m[0, 0, 0] [1, %n, 1] [1, 1, 1] : memref<?x?x?xi32, strided<[?, ?, ?], offset: ?>> to memref<1x?xi32, strided<[?, ?], offset: ?>>
  %r = memref.dim %v, %one : memref<1x?xi32, strided<[?, ?], offset: ?>>
  return %r : index
}

// -----

// faulty: to memref<1x?xi32
func.func @f(%m: memref<?x?x?xi32, strided<[?, ?, ?], offset: ?>>, %n: index) -> memref<1x?xi32, strided<[?, ?], offset: ?>> {
  %one = arith.constant 1 : index
  %r = memref.subview %m[%one, 0, 0] [1, %n, 1] [1, 1, 1] : memref<?x?x?xi32, strided<[?, ?, ?], offset: ?>> to memref<1x?xi32, strided<[?, ?], offset: ?>>
  return %r : memref<1x?xi32, strided<[?, ?], offset: ?>>
}

// -----

// faulty: memref.subview
func.func @f(%m: memref<4x4xi32>, %n: index) -> memref<1xi32, strided<[?], offset: ?>> {
  %one = arith.constant 1 : index
  %r = memref.subview %m[%one, 0] [1, 1] [%n, %n] : memref<4x4xi32> to memref<1xi32, strided<[?], offset: ?>>
  return %r : memref<1xi32, strided<[?], offset: ?>>
}

// -----

// sound: the strides tell the unit dimensions apart
func.func @f(%m: memref<4x8x4xi32>, %n: index) -> index {
  %one = arith.constant 1 : index
  %v = memref.subview %m[0, 0, 0] [1, %n, 1] [1, 1, 1] : memref<4x8x4xi32> to memref<1x?xi32, strided<[32, 4]>>
  %r = memref.dim %v, %one : memref<1x?xi32, strided<[32, 4]>>
  return %r : index
}
