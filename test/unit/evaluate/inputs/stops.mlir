// gives: 0
// stops: arith.divui: undefined behaviour: division by zero
func.func @main() -> i32 {
  %zero = arith.constant 0 : i32
  vector.print %zero : i32
  %r = arith.divui %zero, %zero : i32
  return %r : i32
}

// -----
// stops: memref.load: undefined behaviour: index 2 is out of bounds for size 2
func.func @main() -> f32 {
  %two = arith.constant 2 : index
  %m = memref.alloca() : memref<2xf32>
  %r = memref.load %m[%two] : memref<2xf32>
  return %r : f32
}

// -----
// stops: memref.load: undefined behaviour: the buffer has been freed
func.func @main() -> f32 {
  %m = memref.alloc() : memref<f32>
  memref.dealloc %m : memref<f32>
  %r = memref.load %m[] : memref<f32>
  return %r : f32
}

// -----
// stops: scf.if: undefined behaviour: it depends on a value that is poison or was never set
func.func @main() {
  %unset = tensor.empty() : tensor<i1>
  %flag = tensor.extract %unset[] : tensor<i1>
  scf.if %flag {
  }
  return
}

// -----
// stops: tensor.cast: undefined behaviour: sizes 2 and 3 must be equal
func.func @main() -> tensor<3xi8> {
  %two = arith.constant 2 : index
  %t = tensor.empty(%two) : tensor<?xi8>
  %r = tensor.cast %t : tensor<?xi8> to tensor<3xi8>
  return %r : tensor<3xi8>
}

// -----
// stops: cf.assert: the assertion fails: never
func.func @main() {
  %false = arith.constant false
  cf.assert %false, "never"
  return
}

// -----
// stops: cf.br: the run has spent its fuel
func.func @main() {
  cf.br ^again
^again:
  cf.br ^again
}

// -----
// stops: func.call: calls nest deeper than 500
func.func @main() {
  call @main() : () -> ()
  return
}

// -----
// stops: gpu.thread_id: cannot evaluate 'gpu.thread_id'
func.func @main() -> index {
  %r = gpu.thread_id x
  return %r : index
}
