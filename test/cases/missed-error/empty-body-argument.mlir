// Command: tensor-lsp check
// Right: error "region entry argument '%i' is already in use".
func.func @f(%n: index) {
  scf.forall (%i) in (%n) {
    scf.forall (%i) in (%n) {
    }
  }
  return
}
