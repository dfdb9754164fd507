// Command: rename the function to @brew, in an editor. The call has the spelling that MLIR prints.
// Right: the call changes too.
func.func private @"café"()
func.func @morning() {
  call @"caf\C3\A9"() : () -> ()
  return
}
