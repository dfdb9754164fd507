// Command: tensor-lsp check
// Right: error "position out of bounds: 1", as from mlir-opt --split-input-file. So too after editing a struct's body in an editor.
!S = !llvm.struct<"S", (i32, i32)>
// -----
!S = !llvm.struct<"S", (i32)>
llvm.func @f(%a: !S) -> i32 {
  %x = llvm.extractvalue %a[1] : !S
  llvm.return %x : i32
}
