// Right result: four errors, if each use of an undefined value is one (docs/real-files.md).
func.func @f() {
  "x.y"(%p, %q) : (i32, i32) -> ()
  %s = arith.addi %u, %v : i32
  return
}
