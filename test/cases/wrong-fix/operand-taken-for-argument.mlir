// Command: tensor-lsp check --fix. (`zzacc` is acc in disguise: drop `zz`, and mlir-opt accepts this.)
// Right: %c0 stays, for it is the loop's lower bound.
func.func @fill(%m: memref<8xf32>, %x: f32) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %d = memref.cast %m : memref<8xf32> to memref<?xf32>
  %n = memref.dim %d, %c0 : memref<?xf32>
  zzacc.loop control(%i : index) = (%c0 : index) to (%n : index) step (%c1 : index) {
    memref.store %x, %m[%i] : memref<8xf32>
    zzacc.yield
  } attributes {independent = [#acc.device_type<none>]}
  return
}
