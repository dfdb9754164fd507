// A dialect as data: load it with `--irdl-file`. Its ops use the generic form,
// as in `%sum = "toy.add"(%a, %b) : (f32, f32) -> f32`.
irdl.dialect @toy {
  irdl.operation @add {
    %single = irdl.is f32
    %double = irdl.is f64
    // One variable in three places: all three have the same type.
    %float = irdl.any_of(%single, %double)
    irdl.operands(lhs: %float, rhs: %float)
    irdl.results(sum: %float)
  }
}
