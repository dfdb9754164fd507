// faulty: linalg.pack
// A splat is packed as a splat, although a padding value that is no constant fills the tile.
func.func @f(%padding: i16, %out: tensor<1x3xi16>) -> tensor<1x3xi16> {
  %one = arith.constant dense<1> : tensor<1xi16>
  %r = linalg.pack %one padding_value(%padding : i16) inner_dims_pos = [0] inner_tiles = [3] into %out : tensor<1xi16> -> tensor<1x3xi16>
  return %r : tensor<1x3xi16>
}

// -----
// faulty: scf.for
// The step of an unsigned loop is taken to be negative.
func.func @f(%start: i8, %a: i8, %b: i8) -> i8 {
  %end = arith.constant 2 : i8
  %step = arith.constant 128 : i8
  %r = scf.for unsigned %i = %start to %end step %step iter_args(%x = %a) -> i8 : i8 {
    scf.yield %b : i8
  }
  return %r : i8
}

// -----
// faulty: scf.for
// One iteration is counted as none.
func.func @f(%a: i8, %b: i8) -> i8 {
  %false = arith.constant false
  %true = arith.constant true
  %r = scf.for unsigned %i = %false to %true step %true iter_args(%x = %a) -> i8 : i1 {
    scf.yield %b : i8
  }
  return %r : i8
}

// -----
// faulty: tensor.extract_slice %unpack
// A slice of a dimension that is not tiled is folded into the unpack.
func.func @f(%packed: tensor<?x2x4xf32>, %out: tensor<?x8xf32>, %rows: index) -> tensor<?x7xf32> {
  %all = linalg.unpack %packed inner_dims_pos = [1] inner_tiles = [4] into %out : tensor<?x2x4xf32> -> tensor<?x8xf32>
  %r = tensor.extract_slice %all[0, 0] [%rows, 7] [1, 1] : tensor<?x8xf32> to tensor<?x7xf32>
  return %r : tensor<?x7xf32>
}

// -----
// sound: the bounds of the loop rule out an index that would not survive
func.func @f(%out: memref<?xindex>) {
  affine.for %i = 0 to 1000 {
    %short = arith.index_cast %i : index to i16
    %back = arith.index_cast %short : i16 to index
    affine.store %back, %out[%i] : memref<?xindex>
  }
  return
}

// -----
// sound: so does a mask
func.func @f(%x: index) -> index {
  %mask = arith.constant 255 : index
  %low = arith.andi %x, %mask : index
  %short = arith.index_cast %low : index to i16
  %back = arith.index_cast %short : i16 to index
  return %back : index
}

// -----
// sound: and the branch around it
func.func @f(%x: index, %out: memref<index>) {
  %limit = arith.constant 100 : index
  %small = arith.cmpi ult, %x, %limit : index
  scf.if %small {
    %short = arith.index_cast %x : index to i16
    %back = arith.index_cast %short : i16 to index
    memref.store %back, %out[] : memref<index>
  }
  return
}

// -----
// sound: and an assertion before it
func.func @f(%x: index) -> index {
  %limit = arith.constant 100 : index
  %small = arith.cmpi ult, %x, %limit : index
  cf.assert %small, "too large"
  %short = arith.index_cast %x : index to i16
  %back = arith.index_cast %short : i16 to index
  return %back : index
}

// -----
// sound: an index of 32 bits survives i32
module attributes {dlti.dl_spec = #dlti.dl_spec<index = 32 : i32>} {
  func.func @f(%x: index) -> index {
    %short = arith.index_cast %x : index to i32
    %back = arith.index_cast %short : i32 to index
    return %back : index
  }
}

// -----
// sound: a slice of a tensor of 10^12 elements is sampled
func.func @f(%t: tensor<1000000x1000000xf32>) -> tensor<999x999999xf32> {
  %one = arith.constant 1 : index
  %r = tensor.extract_slice %t[%one, 1] [999, 999999] [1, 1] : tensor<1000000x1000000xf32> to tensor<999x999999xf32>
  return %r : tensor<999x999999xf32>
}

// -----
// sound: the slice changes the meaning of the unpack's result, which nothing else uses
func.func @f(%packed: tensor<3x2x4xf32>, %out: tensor<3x8xf32>) -> tensor<3x7xf32> {
  %all = linalg.unpack %packed inner_dims_pos = [1] inner_tiles = [4] into %out : tensor<3x2x4xf32> -> tensor<3x8xf32>
  %r = tensor.extract_slice %all[0, 0] [3, 7] [1, 1] : tensor<3x8xf32> to tensor<3x7xf32>
  return %r : tensor<3x7xf32>
}

// -----
// sound: two branches merge, and their calls stay in order
func.func private @effect(i32)
func.func @f(%flag: i1, %a: i32, %b: i32) {
  scf.if %flag {
    func.call @effect(%a) : (i32) -> ()
  } else {
  }
  scf.if %flag {
    func.call @effect(%b) : (i32) -> ()
  }
  return
}

// -----
// sound: blocks are inlined
func.func private @effect(i32)
func.func @f(%flag: i1, %a: i32, %b: i32) {
  %r = scf.execute_region -> i32 {
    cf.cond_br %flag, ^other, ^end(%a : i32)
  ^other:
    func.call @effect(%a) : (i32) -> ()
    cf.br ^end(%b : i32)
  ^end(%x: i32):
    scf.yield %x : i32
  }
  func.call @effect(%r) : (i32) -> ()
  return
}

// -----
// faulty: arith.addi
// A sum after a contraction joins its accumulator, whatever its kind.
#lanes = affine_map<(d0) -> (d0)>
func.func @f(%a: vector<2xi32>, %b: vector<2xi32>, %x: i32) -> i32 {
  %zero = arith.constant 0 : i32
  %any = vector.contract {indexing_maps = [#lanes, #lanes, affine_map<(d0) -> ()>], iterator_types = ["reduction"], kind = #vector.kind<or>} %a, %b, %zero : vector<2xi32>, vector<2xi32> into i32
  %r = arith.addi %any, %x : i32
  return %r : i32
}

// -----
// faulty: vector.reduction
// The only lane is taken although it is masked off.
func.func @f(%v: vector<1xi32>, %mask: vector<1xi1>) -> i32 {
  %r = vector.mask %mask { vector.reduction <mul>, %v : vector<1xi32> into i32 } : vector<1xi1> -> i32
  return %r : i32
}

// -----
// faulty: vector.multi_reduction
// Where the mask is off, the source is taken instead of the accumulator.
func.func @f(%v: vector<1xi32>, %start: i32, %mask: vector<1xi1>) -> i32 {
  %r = vector.mask %mask { vector.multi_reduction <add>, %v, %start [0] : vector<1xi32> to i32 } : vector<1xi1> -> i32
  return %r : i32
}

// -----
// faulty: tosa.clamp
// Any infinite bound is taken for no bound.
func.func @f(%x: tensor<2xf32>) -> tensor<2xf32> {
  %r = tosa.clamp %x {min_val = 0xFF800000 : f32, max_val = 0xFF800000 : f32} : (tensor<2xf32>) -> tensor<2xf32>
  return %r : tensor<2xf32>
}

// -----
// faulty: tosa.sub
// -0.0 minus -0.0 is 0.0.
func.func @f(%x: tensor<2xf32>) -> tensor<2xf32> {
  %zero = arith.constant dense<-0.0> : tensor<2xf32>
  %r = tosa.sub %x, %zero : (tensor<2xf32>, tensor<2xf32>) -> tensor<2xf32>
  return %r : tensor<2xf32>
}

// -----
// faulty: math.atan2
// The angle of two zeros is 0.0, and the folder says NaN.
func.func @f() -> f32 {
  %zero = arith.constant 0.0 : f32
  %r = math.atan2 %zero, %zero : f32
  return %r : f32
}

// -----
// faulty: complex.mul
// An infinite part times the 0.0 of one is NaN.
func.func @f(%z: complex<f32>) -> complex<f32> {
  %one = complex.constant [1.0 : f32, 0.0 : f32] : complex<f32>
  %r = complex.mul %z, %one : complex<f32>
  return %r : complex<f32>
}

// -----
// faulty: affine.linearize_index
// The first index may be negative, so a bound of 1 does not make it 0.
func.func @f(%row: index, %column: index) -> index {
  %r = affine.linearize_index disjoint [%row, %column] by (1, 3) : index
  return %r : index
}

// -----
// faulty: vector.scatter
func.func @f(%m: memref<4xi32, strided<[2]>>, %mask: vector<4xi1>, %v: vector<4xi32>) {
  %c0 = arith.constant 0 : index
  %lanes = arith.constant dense<[0, 1, 2, 3]> : vector<4xi32>
  vector.scatter %m[%c0] [%lanes], %mask, %v : memref<4xi32, strided<[2]>>, vector<4xi32>, vector<4xi1>, vector<4xi32>
  return
}

// -----
// sound: consecutive elements are gathered
func.func @f(%m: memref<4xi32>, %mask: vector<4xi1>, %rest: vector<4xi32>) -> vector<4xi32> {
  %c0 = arith.constant 0 : index
  %lanes = arith.constant dense<[0, 1, 2, 3]> : vector<4xi32>
  %r = vector.gather %m[%c0] [%lanes], %mask, %rest : memref<4xi32>, vector<4xi32>, vector<4xi1>, vector<4xi32> into vector<4xi32>
  return %r : vector<4xi32>
}

// -----
// faulty: arith.cmpf true
// The stock pass crashes.
func.func @f(%x: i32) -> i1 {
  %real = arith.sitofp %x : i32 to f64
  %one = arith.constant 1.0 : f64
  %r = arith.cmpf true, %real, %one : f64
  return %r : i1
}

// -----
// faulty: arith.cmpf ord
// An integer that is too large for a type without infinity becomes NaN.
func.func @f(%x: i64) -> i1 {
  %real = arith.uitofp %x : i64 to f8E4M3FN
  %zero = arith.constant 0.0 : f8E4M3FN
  %r = arith.cmpf ord, %real, %zero : f8E4M3FN
  return %r : i1
}

// -----
// faulty: i32 to i16
// The flag of the second truncation comes to hold for the bits of the first.
func.func @f(%x: i32) -> i8 {
  %short = arith.trunci %x : i32 to i16
  %r = arith.trunci %short overflow<nuw> : i16 to i8
  return %r : i8
}

// -----
// faulty: tosa.negate
// The least integer saturates.
func.func @f(%x: tensor<2xi8>) -> tensor<2xi8> {
  %zero = "tosa.const"() <{values = dense<0> : tensor<1xi8>}> : () -> tensor<1xi8>
  %once = tosa.negate %x, %zero, %zero : (tensor<2xi8>, tensor<1xi8>, tensor<1xi8>) -> tensor<2xi8>
  %r = tosa.negate %once, %zero, %zero : (tensor<2xi8>, tensor<1xi8>, tensor<1xi8>) -> tensor<2xi8>
  return %r : tensor<2xi8>
}

// -----
// faulty: vector.extract_strided_slice
// The offset is subtracted from the mask's bound, which wraps around.
func.func @f(%bound: index) -> vector<2xi1> {
  %mask = vector.create_mask %bound : vector<4xi1>
  %r = vector.extract_strided_slice %mask {offsets = [2], sizes = [2], strides = [1]} : vector<4xi1> to vector<2xi1>
  return %r : vector<2xi1>
}

// -----
// faulty: index.sub
// A difference is compared with zero as if it could not wrap around.
func.func @f(%x: index, %y: index) -> i1 {
  %zero = index.constant 0
  %difference = index.sub %x, %y
  %r = index.cmp slt(%difference, %zero)
  return %r : i1
}

// -----
// faulty: vector.print %0 : i32
// The wrong value shows only in the last of many turns.
func.func @f() {
  %one = arith.constant 1 : i32
  %zero = arith.constant 0 : i32
  %limit = arith.constant 20000 : i32
  %sentinel = arith.constant 50000 : i32
  %final:3 = scf.while (%count = %zero) : (i32) -> (i32, i32, i32) {
    %below = arith.cmpi ult, %count, %limit : i32
    %doubled = scf.if %below -> i32 {
      %twice = arith.addi %count, %one : i32
      scf.yield %twice : i32
    } else {
      scf.yield %sentinel : i32
    }
    scf.condition(%below) %count, %doubled, %doubled : i32, i32, i32
  } do {
  ^bb0(%previous: i32, %shown: i32, %carried: i32):
    scf.yield %carried : i32
  }
  vector.print %final#0 : i32
  return
}

// -----
// faulty: index to i8
// Only a large size shows the difference.
func.func @f(%t: tensor<?xf32>) -> index {
  %c0 = arith.constant 0 : index
  %a = tensor.dim %t, %c0 : tensor<?xf32>
  %b = arith.index_cast %a : index to i8
  %d = arith.index_cast %b : i8 to index
  return %d : index
}

// -----
// faulty: arith.index_cast
// Nor does a loop up to a size rule it out.
func.func @f(%n: index, %m: memref<?xindex>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %u = memref.dim %m, %c0 : memref<?xindex>
  scf.for %i = %c0 to %u step %c1 {
    %b = arith.index_cast %i : index to i8
    %d = arith.index_cast %b : i8 to index
    memref.store %d, %m[%i] : memref<?xindex>
  }
  return
}

// -----
// faulty: arith.truncf
// A size is rounded twice.
func.func @f(%t: tensor<?xf32>) -> bf16 {
  %c0 = arith.constant 0 : index
  %d = tensor.dim %t, %c0 : tensor<?xf32>
  %a = arith.index_cast %d : index to i64
  %b = arith.sitofp %a : i64 to f32
  %c = arith.truncf %b : f32 to bf16
  return %c : bf16
}

// -----
// faulty: linalg.unpack
// No small size holds a whole tile.
func.func @f(%input: tensor<?xf32>, %tiles: tensor<?x32xf32>, %shorter: tensor<?xf32>) -> tensor<?xf32> {
  %packed = linalg.pack %input inner_dims_pos = [0] inner_tiles = [32] into %tiles : tensor<?xf32> -> tensor<?x32xf32>
  %trimmed = linalg.unpack %packed inner_dims_pos = [0] inner_tiles = [32] into %shorter : tensor<?x32xf32> -> tensor<?xf32>
  return %trimmed : tensor<?xf32>
}

// -----
// faulty: vector.transfer_read
// No small size holds the vector.
func.func @f(%t: tensor<?x?xf32>, %v: vector<16x16xf32>, %p: f32, %i: index, %j: index, %n: index, %k: index) -> vector<16x16xf32> {
  %m = vector.create_mask %n, %k : vector<16x16xi1>
  %a = vector.transfer_write %v, %t[%i, %j] {in_bounds = [true, true]} : vector<16x16xf32>, tensor<?x?xf32>
  %b = vector.mask %m { vector.transfer_read %a[%i, %j], %p {in_bounds = [true, true]} : tensor<?x?xf32>, vector<16x16xf32> } : vector<16x16xi1> -> vector<16x16xf32>
  return %b : vector<16x16xf32>
}

// -----
// faulty: complex.log
// One NaN part makes both NaN.
func.func @f(%a: complex<f32>) -> complex<f32> {
  %e = complex.log %a : complex<f32>
  %l = complex.exp %e : complex<f32>
  return %l : complex<f32>
}

// -----
// faulty: arith.cmpi
// A long scalable vector has lanes past the bound.
func.func @f() -> vector<[16]xi1> {
  %s = vector.step : vector<[16]xindex>
  %k = arith.constant dense<100> : vector<[16]xindex>
  %c = arith.cmpi ult, %s, %k : vector<[16]xindex>
  return %c : vector<[16]xi1>
}

// -----
// sound: a large vector is read back whole
func.func @f(%t: tensor<?x?xf32>, %v: vector<16x16xf32>, %p: f32, %i: index, %j: index) -> vector<16x16xf32> {
  %a = vector.transfer_write %v, %t[%i, %j] {in_bounds = [true, true]} : vector<16x16xf32>, tensor<?x?xf32>
  %b = vector.transfer_read %a[%i, %j], %p {in_bounds = [true, true]} : tensor<?x?xf32>, vector<16x16xf32>
  return %b : vector<16x16xf32>
}

// -----
// sound: a convolution multiplies its own padding as it does a pad
func.func @f(%a: tensor<1x4x4x2xf32>, %w: tensor<2x3x3x2xf32>, %b: tensor<2xf32>) -> tensor<1x4x4x2xf32> {
  %0 = tosa.const_shape {values = dense<[0, 0, 1, 1, 1, 1, 0, 0]> : tensor<8xindex>} : () -> !tosa.shape<8>
  %z = "tosa.const"() <{values = dense<0.0> : tensor<1xf32>}> : () -> tensor<1xf32>
  %2 = tosa.pad %a, %0, %z : (tensor<1x4x4x2xf32>, !tosa.shape<8>, tensor<1xf32>) -> tensor<1x6x6x2xf32>
  %3 = tosa.conv2d %2, %w, %b, %z, %z {acc_type = f32, dilation = array<i64: 1, 1>, pad = array<i64: 0, 0, 0, 0>, stride = array<i64: 1, 1>} : (tensor<1x6x6x2xf32>, tensor<2x3x3x2xf32>, tensor<2xf32>, tensor<1xf32>, tensor<1xf32>) -> tensor<1x4x4x2xf32>
  return %3 : tensor<1x4x4x2xf32>
}

// -----
// sound: a pool is padded with the lowest number
func.func @f(%a: tensor<1x2x2x1xf32>) -> tensor<1x2x2x1xf32> {
  %0 = tosa.const_shape {values = dense<[0, 0, 0, 1, 0, 1, 0, 0]> : tensor<8xindex>} : () -> !tosa.shape<8>
  %1 = "tosa.const"() <{values = dense<-3.40282347E+38> : tensor<1xf32>}> : () -> tensor<1xf32>
  %2 = tosa.pad %a, %0, %1 : (tensor<1x2x2x1xf32>, !tosa.shape<8>, tensor<1xf32>) -> tensor<1x3x3x1xf32>
  %3 = tosa.max_pool2d %2 {kernel = array<i64: 2, 2>, pad = array<i64: 0, 0, 0, 0>, stride = array<i64: 1, 1>} : (tensor<1x3x3x1xf32>) -> tensor<1x2x2x1xf32>
  return %3 : tensor<1x2x2x1xf32>
}

// -----
// sound: the size of the loop nest bounds the index
func.func @f(%o: tensor<100xi32>, %t: tensor<100xi32>) -> tensor<100xi32> {
  %r = linalg.generic {indexing_maps = [affine_map<(i)->(i)>], iterator_types = ["parallel"]} outs(%o : tensor<100xi32>) {
  ^bb0(%x: i32):
    %i = linalg.index 0 : index
    %b = arith.index_cast %i : index to i32
    %d = arith.index_cast %b : i32 to index
    %e = tensor.extract %t[%d] : tensor<100xi32>
    linalg.yield %e : i32
  } -> tensor<100xi32>
  return %r : tensor<100xi32>
}

// -----
// sound: the size of the tensor bounds the index
func.func @f() -> tensor<8xindex> {
  %r = tensor.generate {
  ^bb0(%i: index):
    %b = arith.index_cast %i : index to i32
    %d = arith.index_cast %b : i32 to index
    tensor.yield %d : index
  } : tensor<8xindex>
  return %r : tensor<8xindex>
}

// -----
// sound: the op bounds its result
func.func @f() -> index {
  %a = gpu.thread_id x upper_bound 128
  %b = arith.index_cast %a : index to i32
  %d = arith.index_cast %b : i32 to index
  return %d : index
}

// -----
// faulty: arith.addf
// A sum after a contraction is made first, and rounds otherwise.
func.func @f(%a: vector<2xf32>, %b: vector<2xf32>, %c: f32) -> f32 {
  %z = arith.constant 0.0 : f32
  %0 = vector.contract {indexing_maps = [affine_map<(k)->(k)>, affine_map<(k)->(k)>, affine_map<(k)->()>], iterator_types = ["reduction"], kind = #vector.kind<add>} %a, %b, %z : vector<2xf32>, vector<2xf32> into f32
  %1 = arith.addf %0, %c : f32
  return %1 : f32
}

// -----
// faulty: arith.subi
// Flags are kept on a merged op whose constant has wrapped around.
func.func @f(%v1: index) -> index {
  %v2 = arith.constant 4 : index
  %v3 = arith.subi %v1, %v2 overflow<nuw> : index
  %v4 = arith.constant 1 : index
  %v5 = arith.addi %v3, %v4 overflow<nuw> : index
  %v6 = arith.shrui %v5, %v4 exact : index
  return %v6 : index
}

// -----
// faulty: arith.constant 1 : i8
// Likewise where a difference is subtracted.
func.func @f(%v2: i8) -> i8 {
  %v1 = arith.constant 127 : i8
  %v3 = arith.subi %v1, %v2 overflow<nuw> : i8
  %v4 = arith.constant 1 : i8
  %v5 = arith.subi %v4, %v3 overflow<nsw, nuw> : i8
  %v6 = arith.shli %v3, %v5 overflow<nuw> : i8
  return %v6 : i8
}

// -----
// faulty: arith.constant -100
// Likewise with its constant on the right.
func.func @f(%v1: i32, %v2: i32) -> i32 {
  %v3 = arith.subi %v2, %v1 : i32
  %v4 = arith.constant -100 : i32
  %v5 = arith.subi %v3, %v4 overflow<nuw> : i32
  %v6 = arith.constant -1 : i32
  %v7 = arith.subi %v6, %v5 overflow<nsw, nuw> : i32
  return %v7 : i32
}

// -----
// faulty: affine.apply
// The constants of two composed maps overflow.
func.func @f(%v2: index, %v3: index) -> index {
  %v1 = arith.constant 4611686018427387904 : index
  %v4 = arith.constant 1 : index
  %v5 = affine.apply affine_map<(d0, d1)[s0] -> (((d0 + d1) + (d0 floordiv 8)))>(%v1, %v3)[%v4]
  %v6 = arith.constant 1 : index
  %v7 = affine.max affine_map<(d0, d1)[s0] -> (((d0 + d0) floordiv 4), ((d1 ceildiv 4) ceildiv s0))>(%v5, %v1)[%v6]
  return %v7 : index
}

// -----
// faulty: arith.truncf
// An unsigned integer is rounded once, not twice.
func.func @f(%v1: i64) -> bf16 {
  %v2 = arith.uitofp %v1 : i64 to f32
  %v3 = arith.truncf %v2 : f32 to bf16
  return %v3 : bf16
}

// -----
// faulty: vector.extract_strided_slice
// A slice is taken from an insertion that a later one partly overwrote.
func.func @f(%v2: vector<2xf16>, %v5: vector<1xf16>) -> vector<2xf16> {
  %v1 = arith.constant dense<[300.0, -1.0, 0.0]> : vector<3xf16>
  %v3 = vector.insert_strided_slice %v2, %v1 {offsets = [1], strides = [1]} : vector<2xf16> into vector<3xf16>
  %v4 = arith.constant 0 : index
  %v6 = vector.insert_strided_slice %v5, %v3 {offsets = [2], strides = [1]} : vector<1xf16> into vector<3xf16>
  %v7 = vector.extract_strided_slice %v6 {offsets = [1], sizes = [2], strides = [1]} : vector<3xf16> to vector<2xf16>
  return %v7 : vector<2xf16>
}

// -----
// faulty: complex.add
// A sum and a difference do not undo each other.
func.func @f(%a: complex<f32>, %b: complex<f32>) -> complex<f32> {
  %sum = complex.add %a, %b : complex<f32>
  %r = complex.sub %sum, %b : complex<f32>
  return %r : complex<f32>
}
