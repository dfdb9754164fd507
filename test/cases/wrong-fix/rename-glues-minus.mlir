// Command: rename %0 to %i, in an editor.
// Right: `%i - 1`, or a refusal.
func.func @shift(%m: memref<4xf32>) {
  affine.for %0 = 1 to 4 {
    %x = affine.load %m[%0-1] : memref<4xf32>
    affine.store %x, %m[%0] : memref<4xf32>
  }
  return
}
