// Command: tensor-lsp check --fix --select=constant-result
// Right: a NaN, as --arith-expand computes at run time.
func.func @scale() -> f32 {
  %nan = arith.constant 0xFF : f8E8M0FNU
  %r = arith.extf %nan : f8E8M0FNU to f32
  return %r : f32
}
