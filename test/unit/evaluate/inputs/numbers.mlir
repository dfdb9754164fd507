// gives: -3 : i128
// gives: #ub.poison
// gives: -128 : i8
// gives: 7 : i8
func.func @main() -> (i128, i8, i8, i8) {
  %five = arith.constant 5 : i128
  %two = arith.constant -2 : i128
  %floor = arith.floordivsi %five, %two : i128
  %most = arith.constant 127 : i8
  %one = arith.constant 1 : i8
  %poison = arith.addi %most, %one overflow<nsw> : i8
  %wrapped = arith.addi %most, %one overflow<nuw> : i8
  %false = arith.constant false
  %seven = arith.constant 7 : i8
  %chosen = arith.select %false, %poison, %seven : i8
  return %floor, %poison, %wrapped, %chosen : i128, i8, i8, i8
}

// -----
// gives: 5 : i64
// gives: 32 : index
module attributes {dlti.dl_spec = #dlti.dl_spec<index = 32 : i32>} {
  func.func @main() -> (i64, index) {
    %wide = arith.constant 4294967301 : i64
    %index = arith.index_cast %wide : i64 to index
    %back = arith.index_cast %index : index to i64
    %bits = index.sizeof
    return %back, %bits : i64, index
  }
}

// -----
// gives: 3.000000e+00 : f4E2M1FN
// gives: 1.007810e+00 : bf16
// gives: 0x7F : f8E4M3FN
// gives: [-0.000000e+00 : f32, 3.500000e+00 : f32]
func.func @main() -> (f4E2M1FN, bf16, f8E4M3FN, complex<f32>) {
  %x = arith.constant 2.9 : f32
  %tiny = arith.truncf %x : f32 to f4E2M1FN
  %near = arith.constant 1.001 : f32
  %up = arith.truncf %near upward : f32 to bf16
  %infinite = arith.constant 0x7F800000 : f32
  %none = arith.truncf %infinite : f32 to f8E4M3FN
  %z = complex.constant [0.0 : f32, -3.5 : f32] : complex<f32>
  %negated = complex.neg %z : complex<f32>
  return %tiny, %up, %none, %negated : f4E2M1FN, bf16, f8E4M3FN, complex<f32>
}

// -----
// gives: 24 : i32
// gives: 10 : index
// gives: 8 : index
func.func @twice(%x: index) -> index {
  %y = index.add %x, %x
  return %y : index
}
func.func @main() -> (i32, index, index) {
  %c1 = arith.constant 1 : index
  %c5 = arith.constant 5 : index
  %product = affine.parallel (%i) = (1) to (5) reduce ("muli") -> i32 {
    %factor = arith.index_cast %i : index to i32
    affine.yield %factor : i32
  }
  %sum = scf.parallel (%i) = (%c1) to (%c5) step (%c1) init (%c1) -> index {
    scf.reduce(%i : index) {
    ^bb0(%a: index, %b: index):
      %both = index.add %a, %b
      scf.reduce.return %both : index
    }
  }
  %less = index.sub %sum, %c1
  %f = func.constant @twice : (index) -> index
  %power = scf.while (%x = %c1) : (index) -> index {
    %small = index.cmp slt(%x, %c5)
    scf.condition(%small) %x : index
  } do {
  ^bb0(%x: index):
    %next = func.call_indirect %f(%x) : (index) -> index
    scf.yield %next : index
  }
  return %product, %less, %power : i32, index, index
}
