// sound: an insertion keeps the size
func.func @f(%t: tensor<4xi32>, %n: index, %n2: index, %x: i32, %p: i1) -> tensor<?xi32> {
  %c = tensor.cast %t : tensor<4xi32> to tensor<?xi32>
  %r = scf.for %i = %n to %n2 step %n iter_args(%s = %c) -> tensor<?xi32> {
    %next = tensor.insert %x into %s[%i] : tensor<?xi32>
    scf.yield %next : tensor<?xi32>
  }
  return %r : tensor<?xi32>
}

// -----

// sound: both branches keep the size
func.func @f(%t: tensor<4xi32>, %n: index, %n2: index, %x: i32, %p: i1) -> tensor<?xi32> {
  %c = tensor.cast %t : tensor<4xi32> to tensor<?xi32>
  %r = scf.for %i = %n to %n2 step %n iter_args(%s = %c) -> tensor<?xi32> {
    %next = scf.if %p -> tensor<?xi32> {
      %twice = arith.addi %s, %s : tensor<?xi32>
      scf.yield %twice : tensor<?xi32>
    } else {
      scf.yield %s : tensor<?xi32>
    }
    scf.yield %next : tensor<?xi32>
  }
  return %r : tensor<?xi32>
}

// -----

// sound: a new tensor gets the old size
func.func @f(%t: tensor<4xi32>, %n: index, %n2: index, %x: i32, %p: i1) -> tensor<?xi32> {
  %c = tensor.cast %t : tensor<4xi32> to tensor<?xi32>
  %r = scf.for %i = %n to %n2 step %n iter_args(%s = %c) -> tensor<?xi32> {
    %z = arith.constant 0 : index
    %size = tensor.dim %s, %z : tensor<?xi32>
    %e = tensor.empty(%size) : tensor<?xi32>
    %next = linalg.add ins(%s, %s : tensor<?xi32>, tensor<?xi32>) outs(%e : tensor<?xi32>) -> tensor<?xi32>
    scf.yield %next : tensor<?xi32>
  }
  return %r : tensor<?xi32>
}

// -----

// faulty: -> (tensor<?xi32>)
func.func @f(%t: tensor<4xi32>, %n: index, %n2: index, %x: i32, %p: i1) -> tensor<?xi32> {
  %c = tensor.cast %t : tensor<4xi32> to tensor<?xi32>
  %r = scf.for %i = %n to %n2 step %n iter_args(%s = %c) -> tensor<?xi32> {
    %next = tensor.extract_slice %s[0] [%i] [1] : tensor<?xi32> to tensor<?xi32>
    scf.yield %next : tensor<?xi32>
  }
  return %r : tensor<?xi32>
}

// -----

// sound: the loop never runs
func.func @f() {
  %l = arith.constant 2000000000 : i32
  %u = arith.constant -2000000000 : i32
  %s = arith.constant 1 : i32
  scf.for %i = %l to %u step %s : i32 {
    "test.use"(%i) : (i32) -> ()
  }
  return
}

// -----

// faulty: scf.parallel
func.func @f() {
  %l = arith.constant -6000000000000000000 : index
  %u = arith.constant 6000000000000000000 : index
  %s = arith.constant 4000000000000000000 : index
  scf.parallel (%i) = (%l) to (%u) step (%s) {
    "test.use"(%i) : (index) -> ()
  }
  return
}

// -----

// faulty: scf.forall
func.func @f() {
  %l = arith.constant -6000000000000000000 : index
  %u = arith.constant 6000000000000000000 : index
  %s = arith.constant 4000000000000000000 : index
  scf.forall (%i) = (%l) to (%u) step (%s) {
    "test.use"(%i) : (index) -> ()
  }
  return
}

// -----

// sound: the insertions are in the order of the outputs
func.func @f(%a: tensor<4xi32>, %b: tensor<4xi32>, %x: tensor<1xi32>, %y: tensor<1xi32>) -> tensor<4xi32> {
  %r:2 = scf.forall (%i) in (1) shared_outs(%p = %a, %q = %b) -> (tensor<4xi32>, tensor<4xi32>) {
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %x into %p[%i] [1] [1] : tensor<1xi32> into tensor<4xi32>
      tensor.parallel_insert_slice %y into %q[%i] [1] [1] : tensor<1xi32> into tensor<4xi32>
    }
  }
  %d = arith.subi %r#0, %r#1 : tensor<4xi32>
  return %d : tensor<4xi32>
}

// -----

// faulty: arith.subi %inserted_slice_0, %inserted_slice :
func.func @f(%a: tensor<4xi32>, %b: tensor<4xi32>, %x: tensor<1xi32>, %y: tensor<1xi32>) -> tensor<4xi32> {
  %r:2 = scf.forall (%i) in (1) shared_outs(%p = %a, %q = %b) -> (tensor<4xi32>, tensor<4xi32>) {
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %y into %q[%i] [1] [1] : tensor<1xi32> into tensor<4xi32>
      tensor.parallel_insert_slice %x into %p[%i] [1] [1] : tensor<1xi32> into tensor<4xi32>
    }
  }
  %d = arith.subi %r#0, %r#1 : tensor<4xi32>
  return %d : tensor<4xi32>
}

// -----

// faulty: tensor.insert_slice %arg3 into %inserted_slice[1]
func.func @f(%a: tensor<4xi32>, %b: tensor<4xi32>, %x: tensor<1xi32>, %y: tensor<1xi32>) -> tensor<4xi32> {
  %r:2 = scf.forall (%i) in (1) shared_outs(%p = %a, %q = %b) -> (tensor<4xi32>, tensor<4xi32>) {
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %x into %p[%i] [1] [1] : tensor<1xi32> into tensor<4xi32>
      tensor.parallel_insert_slice %y into %p[1] [1] [1] : tensor<1xi32> into tensor<4xi32>
      tensor.parallel_insert_slice %y into %q[%i] [1] [1] : tensor<1xi32> into tensor<4xi32>
    }
  }
  %d = arith.subi %r#0, %r#1 : tensor<4xi32>
  return %d : tensor<4xi32>
}

// -----

// sound: the pattern frees the body that it first built, without notice
func.func @f(%n: index) {
  scf.forall (%i, %j) in (1, %n) {
    "test.use"(%i, %j) : (index, index) -> ()
  }
  return
}
