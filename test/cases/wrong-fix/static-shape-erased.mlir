// Command: tensor-lsp check --diff
// Right: no fix makes the matmul dynamic.
func.func @f(%a: memref<?x?xf32>, %b: memref<3x4xf32>, %c: memref<4x4xf32>) {
  %known = memref.cast %a : memref<?x?xf32> to memref<4x3xf32>
  linalg.matmul ins(%known, %b : memref<4x3xf32>, memref<3x4xf32>) outs(%c : memref<4x4xf32>)
  return
}
