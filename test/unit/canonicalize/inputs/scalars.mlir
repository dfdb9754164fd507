// sound: i64 is as wide as index
func.func @f(%a: index) -> index {
  %b = arith.index_cast %a : index to i64
  %r = arith.index_cast %b : i64 to index
  return %r : index
}

// -----

// sound: index is wider
func.func @f(%a: i16) -> i16 {
  %b = arith.index_castui %a : i16 to index
  %r = arith.index_castui %b : index to i16
  return %r : i16
}

// -----

// faulty: i32 to index
func.func @f(%a: index) -> index {
  %b = arith.index_castui %a : index to i32
  %r = arith.index_castui %b : i32 to index
  return %r : index
}

// -----

// faulty: index to i128
func.func @f(%a: i128) -> i128 {
  %b = arith.index_cast %a : i128 to index
  %r = arith.index_cast %b : index to i128
  return %r : i128
}

// -----

// sound: f64 holds every i32
func.func @f(%a: i32) -> f32 {
  %b = arith.sitofp %a : i32 to f64
  %r = arith.truncf %b : f64 to f32
  return %r : f32
}

// -----

// faulty: arith.truncf
func.func @f(%a: i64) -> f32 {
  %b = arith.sitofp %a : i64 to f64
  %r = arith.truncf %b : f64 to f32
  return %r : f32
}

// -----

// faulty: arith.truncf
func.func @f() -> f4E2M1FN {
  %inf = arith.constant 0x7F800000 : f32
  %r = arith.truncf %inf : f32 to f4E2M1FN
  return %r : f4E2M1FN
}

// -----

// faulty: arith.addui_extended
func.func @f() {
  %p = ub.poison : i32
  %c = arith.constant 5 : i32
  %sum, %carry = arith.addui_extended %p, %c : i32, i1
  "test.use"(%sum, %carry) : (i32, i1) -> ()
  return
}

// -----

// faulty: complex.log
func.func @f(%a: complex<f32>) -> complex<f32> {
  %b = complex.exp %a : complex<f32>
  %r = complex.log %b : complex<f32>
  return %r : complex<f32>
}

// -----

// sound: reassociation is allowed
func.func @f(%a: complex<f32>, %b: complex<f32>) -> complex<f32> {
  %c = complex.sub %a, %b fastmath<fast> : complex<f32>
  %r = complex.add %c, %b fastmath<fast> : complex<f32>
  return %r : complex<f32>
}

// -----

// sound: the quotient fits
func.func @f() -> index {
  %a = arith.constant -7 : index
  %b = arith.constant -1 : index
  %r = affine.apply affine_map<()[x, y] -> (x floordiv y)>()[%a, %b]
  return %r : index
}
