// Command: tensor-lsp check --fix
// Right: no fix, and "whose syntax differs". README: "Every edit is parsed, verified and compared".
func.func @item(%v: vector<4xf32>, %i: i32) -> f32 {
  %x = "vector.extractelement"(%v, %i) : (vector<4xf32>, i32) -> f32
  return %x : f32
}
