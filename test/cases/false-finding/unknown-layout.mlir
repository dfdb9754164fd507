// Command: tensor-lsp check. The syntax is ScaleHLS's: a layout, then a memory space.
// Right: no error; an unknown attribute "fits anywhere".
func.func @f(%m: memref<16x16xf32, #hls.partition<[none, cyclic], [1, 4]>, #hls.mem<bram_t2p>>) {
  return
}
