// sound: the op is plainly dead
func.func @f(%a: i32) {
  %dead = arith.addi %a, %a {tag} : i32
  return
}

// -----

// sound: the branch never runs
func.func @f(%a: i32) -> i32 {
  %no = arith.constant false
  %r = scf.if %no -> i32 {
    %s = arith.muli %a, %a {tag} : i32
    scf.yield %s : i32
  } else {
    scf.yield %a : i32
  }
  return %r : i32
}

// -----

// sound: only the size of the result was needed
func.func @f(%a: tensor<?xi32>, %b: tensor<?xi32>) -> index {
  %z = arith.constant 0 : index
  %c = linalg.copy {tag} ins(%a : tensor<?xi32>) outs(%b : tensor<?xi32>) -> tensor<?xi32>
  %n = tensor.dim %c, %z : tensor<?xi32>
  return %n : index
}

// -----

// sound: the constants have the same attribute
func.func @f() {
  %a = arith.constant {tag} 1 : i32
  %b = arith.constant {tag} 1 : i32
  "test.use"(%a, %b) : (i32, i32) -> ()
  return
}

// -----

// sound: merging drops an overflow flag on purpose
func.func @f(%a: i32) -> i32 {
  %c = arith.constant 2 : i32
  %b = arith.addi %a, %c : i32
  %r = arith.addi %b, %c overflow<nsw> : i32
  return %r : i32
}

// -----

// faulty: arith.addi %arg0, %c0_i32 {tag}
func.func @f(%a: i32) -> i32 {
  %z = arith.constant 0 : i32
  %r = arith.addi %a, %z {tag} : i32
  return %r : i32
}

// -----

// faulty: tensor.cast %arg0 {tag}
func.func @f(%a: tensor<4xi32>, %i: index) -> i32 {
  %c = tensor.cast %a {tag} : tensor<4xi32> to tensor<?xi32>
  %r = tensor.extract %c[%i] : tensor<?xi32>
  return %r : i32
}

// -----

// faulty: arith.constant {tag} 4
func.func @f() -> tensor<?xi32> {
  %n = arith.constant {tag} 4 : index
  %r = tensor.empty(%n) : tensor<?xi32>
  return %r : tensor<?xi32>
}

// -----

// faulty: vector.store %arg1, %arg0[%arg2] {alignment = 16
func.func @f(%m: memref<8xi32>, %v: vector<4xi32>, %i: index) {
  %all = arith.constant dense<true> : vector<4xi1>
  vector.maskedstore %m[%i], %all, %v {alignment = 16} : memref<8xi32>, vector<4xi1>, vector<4xi32>
  return
}
