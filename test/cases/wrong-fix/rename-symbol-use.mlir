// Command: rename @main at the function, in an editor. (Drop `zz`, and mlir-opt accepts this.)
// Right: all three mentions change, or the rename is refused.
zzspirv.module Logical GLSL450 {
  zzspirv.func @main() "None" {
    zzspirv.Return
  }
  zzspirv.EntryPoint "GLCompute" @main
  zzspirv.ExecutionMode @main "LocalSize", 1, 1, 1
}
