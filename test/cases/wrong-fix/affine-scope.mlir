// Command: tensor-lsp check --fix, with the typo `too` still in the file.
// Right: the load keeps the index [%i].
func.func @copy(%a: memref<8xf32>, %b: memref<8xf32>) {
  %d = memref.cast %a : memref<8xf32> to memref<?xf32>
  affine.for %i = 0 too 8 {
    %x = affine.load %d[%i] : memref<?xf32>
    affine.store %x, %b[%i] : memref<8xf32>
  }
  return
}
