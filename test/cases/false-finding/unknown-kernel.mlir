// Command: tensor-lsp check. (Drop `zz`, and mlir-opt accepts this.)
// Right: no error; the kernel is an unknown op.
module attributes {gpu.container_module} {
  gpu.module @kernels {
    zzgpu.func @k() kernel {
      zzgpu.return
    }
  }
  func.func @f(%c: index) {
    gpu.launch_func @kernels::@k blocks in (%c, %c, %c) threads in (%c, %c, %c)
    return
  }
}
