// Near misses: no chunk has a needless or a failing cast.

func.func @only_moves(%a: tensor<6xf32>) -> tensor<?xf32> {
  %any = tensor.cast %a : tensor<6xf32> to tensor<?xf32>
  %e = math.exp %any : tensor<?xf32>
  return %e : tensor<?xf32>
}

// -----

func.func @asserts_a_size(%a: tensor<?xf32>) -> tensor<6xf32> {
  %e = math.exp %a : tensor<?xf32>
  %six = tensor.cast %e : tensor<?xf32> to tensor<6xf32>
  return %six : tensor<6xf32>
}

// -----

func.func @other_operand_is_open(%a: tensor<6xf32>, %b: tensor<?xf32>) -> tensor<6xf32> {
  %any = tensor.cast %a : tensor<6xf32> to tensor<?xf32>
  %sum = arith.addf %any, %b : tensor<?xf32>
  %six = tensor.cast %sum : tensor<?xf32> to tensor<6xf32>
  return %six : tensor<6xf32>
}

// -----

func.func @one_branch_fits(%c: i1, %a: tensor<6xf32>, %b: tensor<8xf32>) -> tensor<6xf32> {
  %one = scf.if %c -> tensor<?xf32> {
    %x = tensor.cast %a : tensor<6xf32> to tensor<?xf32>
    %e = math.exp %x : tensor<?xf32>
    scf.yield %e : tensor<?xf32>
  } else {
    %y = tensor.cast %b : tensor<8xf32> to tensor<?xf32>
    scf.yield %y : tensor<?xf32>
  }
  %six = tensor.cast %one : tensor<?xf32> to tensor<6xf32>
  return %six : tensor<6xf32>
}

// -----

func.func @one_predecessor_is_open(%c: i1, %a: tensor<6xf32>, %b: tensor<?xf32>) -> tensor<4xf32> {
  %any = tensor.cast %a : tensor<6xf32> to tensor<?xf32>
  cf.cond_br %c, ^merge(%any : tensor<?xf32>), ^merge(%b : tensor<?xf32>)
^merge(%one: tensor<?xf32>):
  %four = tensor.cast %one : tensor<?xf32> to tensor<4xf32>
  return %four : tensor<4xf32>
}

// -----

func.func private @again() -> i1
func.func @loop_doubles(%a: tensor<6xf32>) -> tensor<1536xf32> {
  %any = tensor.cast %a : tensor<6xf32> to tensor<?xf32>
  %last = scf.while (%state = %any) : (tensor<?xf32>) -> tensor<?xf32> {
    %go = func.call @again() : () -> i1
    scf.condition(%go) %state : tensor<?xf32>
  } do {
  ^bb0(%now: tensor<?xf32>):
    %twice = tensor.concat dim(0) %now, %now : (tensor<?xf32>, tensor<?xf32>) -> tensor<?xf32>
    scf.yield %twice : tensor<?xf32>
  }
  %many = tensor.cast %last : tensor<?xf32> to tensor<1536xf32>
  return %many : tensor<1536xf32>
}

// -----

func.func @loop_swaps(%a: tensor<6xf32>, %b: tensor<4xf32>, %n: index) -> tensor<4xf32> {
  %x = tensor.cast %a : tensor<6xf32> to tensor<?xf32>
  %y = tensor.cast %b : tensor<4xf32> to tensor<?xf32>
  %r:2 = affine.for %i = 0 to %n iter_args(%p = %x, %q = %y) -> (tensor<?xf32>, tensor<?xf32>) {
    affine.yield %q, %p : tensor<?xf32>, tensor<?xf32>
  }
  %four = tensor.cast %r#0 : tensor<?xf32> to tensor<4xf32>
  return %four : tensor<4xf32>
}

// -----

func.func private @four(%x: tensor<?xf32>) -> tensor<4xf32> {
  %four = tensor.cast %x : tensor<?xf32> to tensor<4xf32>
  return %four : tensor<4xf32>
}
func.func @callers_differ(%a: tensor<6xf32>, %b: tensor<4xf32>) {
  %x = tensor.cast %a : tensor<6xf32> to tensor<?xf32>
  %y = tensor.cast %b : tensor<4xf32> to tensor<?xf32>
  %p = call @four(%x) : (tensor<?xf32>) -> tensor<4xf32>
  %q = call @four(%y) : (tensor<?xf32>) -> tensor<4xf32>
  return
}

// -----

func.func @four(%x: tensor<?xf32>) -> tensor<4xf32> {
  %four = tensor.cast %x : tensor<?xf32> to tensor<4xf32>
  return %four : tensor<4xf32>
}
func.func @callee_is_public(%a: tensor<6xf32>) -> tensor<4xf32> {
  %any = tensor.cast %a : tensor<6xf32> to tensor<?xf32>
  %r = call @four(%any) : (tensor<?xf32>) -> tensor<4xf32>
  return %r : tensor<4xf32>
}

// -----

func.func private @four(%x: tensor<?xf32>) -> tensor<4xf32> {
  %four = tensor.cast %x : tensor<?xf32> to tensor<4xf32>
  return %four : tensor<4xf32>
}
func.func @address_is_taken(%a: tensor<6xf32>) -> ((tensor<?xf32>) -> tensor<4xf32>) {
  %any = tensor.cast %a : tensor<6xf32> to tensor<?xf32>
  %r = call @four(%any) : (tensor<?xf32>) -> tensor<4xf32>
  %f = constant @four : (tensor<?xf32>) -> tensor<4xf32>
  return %f : (tensor<?xf32>) -> tensor<4xf32>
}

// -----

func.func private @four(%x: tensor<?xf32>) -> tensor<4xf32> {
  %four = tensor.cast %x : tensor<?xf32> to tensor<4xf32>
  return %four : tensor<4xf32>
}
func.func @unknown_op_may_call(%a: tensor<6xf32>) {
  %any = tensor.cast %a : tensor<6xf32> to tensor<?xf32>
  %r = call @four(%any) : (tensor<?xf32>) -> tensor<4xf32>
  vendor.launch @four
  return
}

// -----

func.func private @external(tensor<?xf32>)
func.func @callee_has_no_body(%a: tensor<6xf32>) {
  %any = tensor.cast %a : tensor<6xf32> to tensor<?xf32>
  call @external(%any) : (tensor<?xf32>) -> ()
  return
}

// -----

func.func @unknown_op_reads_it(%a: tensor<6xf32>) -> tensor<6xf32> {
  %any = tensor.cast %a : tensor<6xf32> to tensor<?xf32>
  %e = math.exp %any : tensor<?xf32>
  vendor.print %e : tensor<?xf32>
  %six = tensor.cast %e : tensor<?xf32> to tensor<6xf32>
  return %six : tensor<6xf32>
}

// -----

func.func @unknown_op_makes_it(%a: tensor<6xf32>) -> tensor<4xf32> {
  %any = tensor.cast %a : tensor<6xf32> to tensor<?xf32>
  %some = vendor.unique %any : tensor<?xf32>
  %four = tensor.cast %some : tensor<?xf32> to tensor<4xf32>
  return %four : tensor<4xf32>
}

// -----

func.func @stored_value(%row: memref<16xf32>, %table: memref<3xmemref<?xf32>>, %i: index) {
  %any = memref.cast %row : memref<16xf32> to memref<?xf32>
  memref.store %any, %table[%i] : memref<3xmemref<?xf32>>
  return
}

// -----

func.func @changes_the_encoding(%a: tensor<6xf32, "tiled">, %i: index) -> f32 {
  %any = tensor.cast %a : tensor<6xf32, "tiled"> to tensor<?xf32>
  %e = math.exp %any : tensor<?xf32>
  %item = tensor.extract %e[%i] : tensor<?xf32>
  return %item : f32
}

// -----

func.func @asserts_contiguity(%a: memref<2x3xf32, strided<[?, 1]>>, %shape: memref<1xindex>) -> memref<6xf32> {
  %any = memref.cast %a : memref<2x3xf32, strided<[?, 1]>> to memref<?x?xf32>
  %flat = memref.reshape %any(%shape) : (memref<?x?xf32>, memref<1xindex>) -> memref<6xf32>
  return %flat : memref<6xf32>
}

// -----

func.func @may_fit(%a: tensor<?x4xf32>, %b: tensor<6xf32>, %n: index, %m: index, %fill: f32)
    -> (tensor<8xf32>, tensor<6xf32>, tensor<6xf32>, tensor<8xf32>) {
  %flat = tensor.collapse_shape %a [[0, 1]] : tensor<?x4xf32> into tensor<?xf32>
  %eight = tensor.cast %flat : tensor<?xf32> to tensor<8xf32>
  %padded = tensor.pad %b low[0] high[%n] {
  ^bb0(%i: index):
    tensor.yield %fill : f32
  } : tensor<6xf32> to tensor<?xf32>
  %six = tensor.cast %padded : tensor<?xf32> to tensor<6xf32>
  %slice = tensor.extract_slice %b[0] [%n] [1] : tensor<6xf32> to tensor<?xf32>
  %all = tensor.cast %slice : tensor<?xf32> to tensor<6xf32>
  %repeated = tensor.extract_slice %b[0] [%m] [%m] : tensor<6xf32> to tensor<?xf32>
  %more = tensor.cast %repeated : tensor<?xf32> to tensor<8xf32>
  return %eight, %six, %all, %more : tensor<8xf32>, tensor<6xf32>, tensor<6xf32>, tensor<8xf32>
}

// -----

func.func @stride_of_one_row(%a: memref<1x6xf32, strided<[100, 1]>>) -> memref<1x6xf32> {
  %any = memref.cast %a : memref<1x6xf32, strided<[100, 1]>> to memref<1x6xf32, strided<[?, 1]>>
  %plain = memref.cast %any : memref<1x6xf32, strided<[?, 1]>> to memref<1x6xf32>
  return %plain : memref<1x6xf32>
}

// -----

func.func @tosa_broadcasts(%a: tensor<1xf32>, %b: tensor<?xf32>) -> tensor<4xf32> {
  %sum = tosa.add %a, %b : (tensor<1xf32>, tensor<?xf32>) -> tensor<?xf32>
  %four = tensor.cast %sum : tensor<?xf32> to tensor<4xf32>
  return %four : tensor<4xf32>
}

// -----

func.func @masked(%a: tensor<8xf32>, %v: vector<16xf32>, %i: index, %on: vector<16xi1>) -> tensor<?xf32> {
  %any = tensor.cast %a : tensor<8xf32> to tensor<?xf32>
  %new = vector.mask %on { vector.transfer_write %v, %any[%i] : vector<16xf32>, tensor<?xf32> } : vector<16xi1> -> tensor<?xf32>
  return %new : tensor<?xf32>
}
