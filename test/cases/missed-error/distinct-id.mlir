// Command: tensor-lsp check
// Right: error "referenced attribute does not match previous definition".
func.func private @f() attributes {id = distinct[0]<1 : i32>}
func.func private @g() attributes {id = distinct[0]<2 : i32>}
