// Command: tensor-lsp check, then check --fix
// Right: the edit that `check` previews: %n becomes 8, and the cast goes.
func.func private @slow(memref<8xf32>)
func.func @f(%a: memref<8xf32>, %z: f32) {
  %c0 = arith.constant 0 : index
  %c8 = arith.constant 8 : index
  %d = memref.cast %a : memref<8xf32> to memref<?xf32>
  %n = memref.dim %d, %c0 : memref<?xf32>
  %ok = arith.cmpi eq, %n, %c8 : index
  cf.assert %ok, "wrong size"
  scf.if %ok {
    memref.store %z, %a[%c0] : memref<8xf32>
  } else {
    // The general path.
    func.call @slow(%a) {note = "keep"} : (memref<8xf32>) -> ()
  }
  return
}
