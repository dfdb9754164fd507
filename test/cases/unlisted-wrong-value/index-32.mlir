// Command: tensor-lsp canonicalize, then mlir-opt --convert-arith-to-llvm=index-bitwidth=32, and run @main (mlir-runner needs the dlti attribute taken off).
// Right: it prints 5; the module says that an index has 32 bits.
module attributes {dlti.dl_spec = #dlti.dl_spec<index = 32 : i32>} {
  func.func @low(%x: i64) -> i64 {
    %i = arith.index_cast %x : i64 to index
    %r = arith.index_cast %i : index to i64
    return %r : i64
  }
  func.func @main() {
    %x = arith.constant 4294967301 : i64
    %r = call @low(%x) : (i64) -> i64
    vector.print %r : i64
    return
  }
}
