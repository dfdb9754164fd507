// Command: tensor-lsp check. (Drop `zz`, and mlir-opt accepts this.)
// Right: no error; the bound comes from an unknown op, through an affine.apply.
func.func @f(%m: memref<128xf32>, %x: f32) {
  affine.for %i = 0 to 4 {
    %id = zzgpu.thread_id x
    %lane = affine.apply affine_map<()[s0] -> (s0 mod 32)>()[%id]
    affine.for %j = %lane to 128 step 32 {
      affine.store %x, %m[%j] : memref<128xf32>
    }
  }
  return
}
