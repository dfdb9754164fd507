// Each chunk loses all its casts to `--fix`, and at least one of them to
// `needless-cast`.

func.func @partly_static(%a: tensor<6x?xf32>) -> tensor<6x?xf16> {
  %any = tensor.cast %a : tensor<6x?xf32> to tensor<?x?xf32>
  %half = arith.truncf %any : tensor<?x?xf32> to tensor<?x?xf16>
  %back = tensor.cast %half : tensor<?x?xf16> to tensor<6x?xf16>
  return %back : tensor<6x?xf16>
}

// -----

func.func @unranked(%a: tensor<2x3xf32>) -> tensor<2x3xf32> {
  %any = tensor.cast %a : tensor<2x3xf32> to tensor<*xf32>
  %e = math.exp %any : tensor<*xf32>
  %back = tensor.cast %e : tensor<*xf32> to tensor<2x3xf32>
  return %back : tensor<2x3xf32>
}

// -----

func.func @compare_and_select(%a: tensor<6xf32>, %b: tensor<6xf32>) -> tensor<6xf32> {
  %x = tensor.cast %a : tensor<6xf32> to tensor<?xf32>
  %y = tensor.cast %b : tensor<6xf32> to tensor<?xf32>
  %less = arith.cmpf olt, %x, %y : tensor<?xf32>
  %least = arith.select %less, %x, %y : tensor<?xi1>, tensor<?xf32>
  %back = tensor.cast %least : tensor<?xf32> to tensor<6xf32>
  return %back : tensor<6xf32>
}

// -----

func.func @select_buffers(%c: i1, %a: memref<6xf32>, %b: memref<6xf32>, %i: index) -> f32 {
  %x = memref.cast %a : memref<6xf32> to memref<?xf32, strided<[?], offset: ?>>
  %y = memref.cast %b : memref<6xf32> to memref<?xf32, strided<[?], offset: ?>>
  %one = arith.select %c, %x, %y : memref<?xf32, strided<[?], offset: ?>>
  %item = memref.load %one[%i] : memref<?xf32, strided<[?], offset: ?>>
  return %item : f32
}

// -----

func.func @index_switch(%n: index, %a: tensor<6xf32>, %b: tensor<6xf32>) -> tensor<6xf32> {
  %one = scf.index_switch %n -> tensor<?xf32>
  case 0 {
    %x = tensor.cast %a : tensor<6xf32> to tensor<?xf32>
    scf.yield %x : tensor<?xf32>
  }
  default {
    %y = tensor.cast %b : tensor<6xf32> to tensor<?xf32>
    scf.yield %y : tensor<?xf32>
  }
  %back = tensor.cast %one : tensor<?xf32> to tensor<6xf32>
  return %back : tensor<6xf32>
}

// -----

func.func @loop_of_blocks(%a: tensor<6xf32>, %c: i1) -> tensor<6xf32> {
  %any = tensor.cast %a : tensor<6xf32> to tensor<?xf32>
  cf.br ^loop(%any : tensor<?xf32>)
^loop(%state: tensor<?xf32>):
  %next = math.exp %state : tensor<?xf32>
  cf.cond_br %c, ^loop(%next : tensor<?xf32>), ^done
^done:
  %back = tensor.cast %next : tensor<?xf32> to tensor<6xf32>
  return %back : tensor<6xf32>
}

// -----

func.func @nested_loops(%a: tensor<6xf32>, %n: index, %c: i1) -> tensor<6xf32> {
  %any = tensor.cast %a : tensor<6xf32> to tensor<?xf32>
  %outer = affine.for %i = 0 to %n iter_args(%x = %any) -> tensor<?xf32> {
    %inner = affine.for %j = 0 to %n iter_args(%y = %x) -> tensor<?xf32> {
      %sum = arith.addf %x, %y : tensor<?xf32>
      affine.yield %sum : tensor<?xf32>
    }
    affine.yield %inner : tensor<?xf32>
  }
  %back = tensor.cast %outer : tensor<?xf32> to tensor<6xf32>
  return %back : tensor<6xf32>
}

// -----

func.func @concat_of_results(%a: tensor<2xf32>, %b: tensor<3xf32>) -> tensor<5xf32> {
  %any = tensor.cast %a : tensor<2xf32> to tensor<?xf32>
  %e = math.exp %any : tensor<?xf32>
  %both = tensor.concat dim(0) %e, %b : (tensor<?xf32>, tensor<3xf32>) -> tensor<?xf32>
  %f = math.exp %both : tensor<?xf32>
  %back = tensor.cast %f : tensor<?xf32> to tensor<5xf32>
  return %back : tensor<5xf32>
}

// -----

func.func @transpose_into_empty(%a: tensor<2x3xf32>) -> tensor<6xf32> {
  %zero = arith.constant 0 : index
  %any = tensor.cast %a : tensor<2x3xf32> to tensor<?x3xf32>
  %e = math.exp %any : tensor<?x3xf32>
  %rows = tensor.dim %e, %zero : tensor<?x3xf32>
  %init = tensor.empty(%rows) : tensor<3x?xf32>
  %t = linalg.transpose ins(%e : tensor<?x3xf32>) outs(%init : tensor<3x?xf32>) permutation = [1, 0]
  %flat = tensor.collapse_shape %t [[0, 1]] : tensor<3x?xf32> into tensor<?xf32>
  %f = math.exp %flat : tensor<?xf32>
  %back = tensor.cast %f : tensor<?xf32> to tensor<6xf32>
  return %back : tensor<6xf32>
}

// -----

func.func @slices(%a: tensor<6xf32>, %whole: tensor<10xf32>) -> tensor<10xf32> {
  %zero = arith.constant 0 : index
  %any = tensor.cast %a : tensor<6xf32> to tensor<?xf32>
  %e = math.exp %any : tensor<?xf32>
  %n = tensor.dim %e, %zero : tensor<?xf32>
  %part = tensor.extract_slice %whole[1] [%n] [1] : tensor<10xf32> to tensor<?xf32>
  %sum = arith.addf %e, %part : tensor<?xf32>
  %new = tensor.insert_slice %sum into %whole[0] [%n] [1] : tensor<?xf32> into tensor<10xf32>
  return %new : tensor<10xf32>
}

// -----

func.func @expand_and_pad(%a: tensor<6xf32>, %rows: index, %fill: f32) -> tensor<4x2xf32> {
  %any = tensor.cast %a : tensor<6xf32> to tensor<?xf32>
  %e = math.exp %any : tensor<?xf32>
  %grid = tensor.expand_shape %e [[0, 1]] output_shape [%rows, 2] : tensor<?xf32> into tensor<?x2xf32>
  %padded = tensor.pad %grid low[1, 0] high[0, 0] {
  ^bb0(%i: index, %j: index):
    tensor.yield %fill : f32
  } : tensor<?x2xf32> to tensor<?x2xf32>
  %f = math.exp %padded : tensor<?x2xf32>
  %back = tensor.cast %f : tensor<?x2xf32> to tensor<4x2xf32>
  return %back : tensor<4x2xf32>
}

// -----

func.func @buffers_and_back(%a: tensor<6xf32>, %i: index) -> f32 {
  %any = tensor.cast %a : tensor<6xf32> to tensor<?xf32>
  %e = math.exp %any : tensor<?xf32>
  %buffer = bufferization.to_buffer %e : tensor<?xf32> to memref<?xf32>
  %item = memref.load %buffer[%i] : memref<?xf32>
  return %item : f32
}

// -----

func.func @view_of_transpose(%a: memref<4x8xf32>) -> memref<2x2xf32, strided<[1, 8], offset: 9>> {
  %any = memref.cast %a : memref<4x8xf32> to memref<?x?xf32, strided<[?, ?], offset: ?>>
  %t = memref.transpose %any (i, j) -> (j, i) : memref<?x?xf32, strided<[?, ?], offset: ?>> to memref<?x?xf32, strided<[?, ?], offset: ?>>
  %view = memref.subview %t[1, 1] [2, 2] [1, 1] : memref<?x?xf32, strided<[?, ?], offset: ?>> to memref<2x2xf32, strided<[?, ?], offset: ?>>
  %back = memref.cast %view : memref<2x2xf32, strided<[?, ?], offset: ?>> to memref<2x2xf32, strided<[1, 8], offset: 9>>
  return %back : memref<2x2xf32, strided<[1, 8], offset: 9>>
}

// -----

func.func @other_memory_space(%a: memref<6xf32, 2>, %i: index) -> f32 {
  %any = memref.cast %a : memref<6xf32, 2> to memref<6xf32, strided<[?], offset: ?>, 2>
  %moved = memref.memory_space_cast %any : memref<6xf32, strided<[?], offset: ?>, 2> to memref<6xf32, strided<[?], offset: ?>>
  %item = memref.load %moved[%i] : memref<6xf32, strided<[?], offset: ?>>
  return %item : f32
}

// -----

func.func @broadcast_buffers(%row: memref<3xf32>, %rows: memref<2x3xf32>) {
  %any = memref.cast %rows : memref<2x3xf32> to memref<?x3xf32>
  linalg.broadcast ins(%row : memref<3xf32>) outs(%any : memref<?x3xf32>) dimensions = [0]
  return
}

// -----

func.func @tosa_inference(%a: tensor<2x3xf32>, %b: tensor<1x3xf32>) -> tensor<2x1xf32> {
  %any = tensor.cast %a : tensor<2x3xf32> to tensor<?x3xf32>
  %sum = tosa.add %any, %b : (tensor<?x3xf32>, tensor<1x3xf32>) -> tensor<?x3xf32>
  %total = tosa.reduce_sum %sum {axis = 1 : i32} : (tensor<?x3xf32>) -> tensor<?x1xf32>
  %back = tensor.cast %total : tensor<?x1xf32> to tensor<2x1xf32>
  return %back : tensor<2x1xf32>
}

// -----

func.func private @inner(%x: tensor<?xf32>, %again: i1) -> tensor<?xf32> {
  %e = math.exp %x : tensor<?xf32>
  %r = scf.if %again -> tensor<?xf32> {
    %deeper = func.call @inner(%e, %again) : (tensor<?xf32>, i1) -> tensor<?xf32>
    scf.yield %deeper : tensor<?xf32>
  } else {
    scf.yield %e : tensor<?xf32>
  }
  return %r : tensor<?xf32>
}
func.func @first_caller(%a: tensor<6xf32>, %c: i1) -> tensor<6xf32> {
  %any = tensor.cast %a : tensor<6xf32> to tensor<?xf32>
  %r = call @inner(%any, %c) : (tensor<?xf32>, i1) -> tensor<?xf32>
  %back = tensor.cast %r : tensor<?xf32> to tensor<6xf32>
  return %back : tensor<6xf32>
}
func.func @second_caller(%a: tensor<6xf32>, %c: i1, %i: index) -> f32 {
  %any = tensor.cast %a : tensor<6xf32> to tensor<?xf32>
  %r = call @inner(%any, %c) : (tensor<?xf32>, i1) -> tensor<?xf32>
  %item = tensor.extract %r[%i] : tensor<?xf32>
  return %item : f32
}

// -----

module @nested {
  func.func private @read(%buffer: memref<*xf32>) -> f32 {
    %zero = arith.constant 0 : index
    %ranked = memref.cast %buffer : memref<*xf32> to memref<6xf32>
    %item = memref.load %ranked[%zero] : memref<6xf32>
    return %item : f32
  }
  func.func @f(%a: memref<6xf32>) -> f32 {
    %any = memref.cast %a : memref<6xf32> to memref<*xf32>
    %item = call @read(%any) : (memref<*xf32>) -> f32
    return %item : f32
  }
}
