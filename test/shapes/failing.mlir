// In each chunk the cast `%bad` must fail, for the reason in the comment, and no
// other cast does.

// the rank of %any is 1, but the cast needs 2
func.func @rank(%a: tensor<6xf32>) -> tensor<?x?xf32> {
  %any = tensor.cast %a : tensor<6xf32> to tensor<*xf32>
  %bad = tensor.cast %any : tensor<*xf32> to tensor<?x?xf32>
  return %bad : tensor<?x?xf32>
}

// -----

// dim 1 of %any is 3, but the cast needs 4
func.func @size_behind_unranked(%a: memref<2x3xf32>) -> memref<2x4xf32> {
  %any = memref.cast %a : memref<2x3xf32> to memref<*xf32>
  %bad = memref.cast %any : memref<*xf32> to memref<2x4xf32>
  return %bad : memref<2x4xf32>
}

// -----

// dim 0 of %any is 6, but the cast needs 4
func.func @folds_into_its_user(%a: tensor<6xf32>, %i: index) -> f32 {
  %any = tensor.cast %a : tensor<6xf32> to tensor<?xf32>
  %bad = tensor.cast %any : tensor<?xf32> to tensor<4xf32>
  %item = tensor.extract %bad[%i] : tensor<4xf32>
  return %item : f32
}

// -----

// dim 0 of %any is 6, but the cast needs 4
func.func @unused(%a: tensor<6xf32>) {
  %any = tensor.cast %a : tensor<6xf32> to tensor<?xf32>
  %bad = tensor.cast %any : tensor<?xf32> to tensor<4xf32>
  return
}

// -----

// dim 0 of %any is 6, but the cast needs 4
func.func @only_its_size_is_read(%a: tensor<6xf32>) -> index {
  %zero = arith.constant 0 : index
  %any = tensor.cast %a : tensor<6xf32> to tensor<?xf32>
  %bad = tensor.cast %any : tensor<?xf32> to tensor<4xf32>
  %size = tensor.dim %bad, %zero : tensor<4xf32>
  return %size : index
}

// -----

// dim 0 of %any is 6, but the cast needs 4
func.func @cast_back(%a: tensor<6xf32>) -> tensor<?xf32> {
  %any = tensor.cast %a : tensor<6xf32> to tensor<?xf32>
  %bad = tensor.cast %any : tensor<?xf32> to tensor<4xf32>
  %back = tensor.cast %bad : tensor<4xf32> to tensor<?xf32>
  return %back : tensor<?xf32>
}

// -----

// the offset of %any is 2, but the cast needs 0
func.func @offset(%a: memref<8xf32>) -> memref<4xf32> {
  %view = memref.subview %a[2] [4] [1] : memref<8xf32> to memref<4xf32, strided<[1], offset: 2>>
  %any = memref.cast %view : memref<4xf32, strided<[1], offset: 2>> to memref<4xf32, strided<[1], offset: ?>>
  %bad = memref.cast %any : memref<4xf32, strided<[1], offset: ?>> to memref<4xf32>
  return %bad : memref<4xf32>
}

// -----

// stride 0 of %any is 8, but the cast needs 4
func.func @not_contiguous(%a: memref<2x4xf32, strided<[8, 1]>>) -> memref<?x?xf32> {
  %any = memref.cast %a : memref<2x4xf32, strided<[8, 1]>> to memref<?x?xf32, strided<[?, 1]>>
  %bad = memref.cast %any : memref<?x?xf32, strided<[?, 1]>> to memref<?x?xf32>
  return %bad : memref<?x?xf32>
}

// -----

// dim 0 of %one is 3 or 8, but the cast needs 5
func.func @between_the_branches(%c: i1, %a: tensor<3xf32>, %b: tensor<8xf32>) -> tensor<5xf32> {
  %x = tensor.cast %a : tensor<3xf32> to tensor<?xf32>
  %y = tensor.cast %b : tensor<8xf32> to tensor<?xf32>
  %one = arith.select %c, %x, %y : tensor<?xf32>
  %bad = tensor.cast %one : tensor<?xf32> to tensor<5xf32>
  return %bad : tensor<5xf32>
}

// -----

// dim 0 of %both is at least 6, but the cast needs 4
func.func @concat(%a: tensor<6xf32>, %b: tensor<?xf32>) -> tensor<4xf32> {
  %both = tensor.concat dim(0) %a, %b : (tensor<6xf32>, tensor<?xf32>) -> tensor<?xf32>
  %bad = tensor.cast %both : tensor<?xf32> to tensor<4xf32>
  return %bad : tensor<4xf32>
}

// -----

// dim 0 of %last is a multiple of 2 and at least 6, but the cast needs 101
func.func @loop_grows_by_two(%a: tensor<6xf32>, %two: tensor<2xf32>, %n: index) -> tensor<101xf32> {
  %zero = arith.constant 0 : index
  %one = arith.constant 1 : index
  %any = tensor.cast %a : tensor<6xf32> to tensor<?xf32>
  %last = scf.for %i = %zero to %n step %one iter_args(%now = %any) -> tensor<?xf32> {
    %more = tensor.concat dim(0) %now, %two : (tensor<?xf32>, tensor<2xf32>) -> tensor<?xf32>
    scf.yield %more : tensor<?xf32>
  }
  %bad = tensor.cast %last : tensor<?xf32> to tensor<101xf32>
  return %bad : tensor<101xf32>
}

// -----

// dim 0 of %tile is at most 32, but the cast needs 64
func.func @tile(%a: tensor<?xf32>, %n: index) -> tensor<64xf32> {
  %size = affine.min affine_map<(d) -> (d, 32)>(%n)
  %tile = tensor.extract_slice %a[0] [%size] [1] : tensor<?xf32> to tensor<?xf32>
  %bad = tensor.cast %tile : tensor<?xf32> to tensor<64xf32>
  return %bad : tensor<64xf32>
}

// -----

// dim 0 of %buffer is 4, but the cast needs 5
func.func @difference(%from: index) -> memref<5xf32> {
  %four = arith.constant 4 : index
  %to = arith.addi %from, %four : index
  %size = arith.subi %to, %from : index
  %buffer = memref.alloc(%size) : memref<?xf32>
  %bad = memref.cast %buffer : memref<?xf32> to memref<5xf32>
  return %bad : memref<5xf32>
}

// -----

// dim 0 of %flat is 6, but the cast needs 4
func.func @reshape(%a: tensor<2x3xf32>, %shape: tensor<1xindex>) -> tensor<4xf32> {
  %flat = tensor.reshape %a(%shape) : (tensor<2x3xf32>, tensor<1xindex>) -> tensor<?xf32>
  %bad = tensor.cast %flat : tensor<?xf32> to tensor<4xf32>
  return %bad : tensor<4xf32>
}

// -----

// dim 0 of %made is 6, but the cast needs 4
func.func private @make(%a: memref<6xf32>) -> tensor<?xf32> {
  %any = memref.cast %a : memref<6xf32> to memref<?xf32>
  %values = bufferization.to_tensor %any : memref<?xf32> to tensor<?xf32>
  return %values : tensor<?xf32>
}
func.func @callee_result(%a: memref<6xf32>) -> tensor<4xf32> {
  %made = call @make(%a) : (memref<6xf32>) -> tensor<?xf32>
  %bad = tensor.cast %made : tensor<?xf32> to tensor<4xf32>
  return %bad : tensor<4xf32>
}

// -----

// dim 0 of %sum is 6, but the cast needs 4
func.func @loop_of_a_structured_op(%a: tensor<3x6xf32>, %init: tensor<?xf32>) -> tensor<4xf32> {
  %sum = linalg.generic {indexing_maps = [affine_map<(i, j) -> (i, j)>, affine_map<(i, j) -> (j)>],
                         iterator_types = ["reduction", "parallel"]}
      ins(%a : tensor<3x6xf32>) outs(%init : tensor<?xf32>) {
  ^bb0(%item: f32, %sofar: f32):
    %more = arith.addf %item, %sofar : f32
    linalg.yield %more : f32
  } -> tensor<?xf32>
  %bad = tensor.cast %sum : tensor<?xf32> to tensor<4xf32>
  return %bad : tensor<4xf32>
}

// -----

// dim 0 of %filled is 6, but the cast needs 4
func.func @converted_size(%item: f32) -> tensor<4xf32> {
  %six = arith.constant 6 : i32
  %size = arith.index_cast %six : i32 to index
  %filled = tensor.splat %item[%size] : tensor<?xf32>
  %bad = tensor.cast %filled : tensor<?xf32> to tensor<4xf32>
  return %bad : tensor<4xf32>
}
