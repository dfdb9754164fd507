// Command: tensor-lsp check
// Right: no warning. @main prints 6, so the cast succeeds.
func.func @sink(%s: memref<6xf32>) {
  return
}
func.func @slot(%t: tensor<?xf32>) {
  %c0 = arith.constant 0 : index
  %c4 = arith.constant 4 : index
  %c8 = arith.constant 8 : index
  %k = arith.constant 6364136223846793005 : index
  %n = tensor.dim %t, %c0 : tensor<?xf32>
  %hash = arith.muli %n, %k : index
  %rest = arith.remsi %hash, %c4 : index
  %size = arith.addi %rest, %c8 : index
  vector.print %size : index
  %b = memref.alloc(%size) : memref<?xf32>
  %s = memref.cast %b : memref<?xf32> to memref<6xf32>
  call @sink(%s) : (memref<6xf32>) -> ()
  return
}
func.func @main() {
  %a = arith.constant dense<2.0> : tensor<2xf32>
  %d = tensor.cast %a : tensor<2xf32> to tensor<?xf32>
  call @slot(%d) : (tensor<?xf32>) -> ()
  return
}
