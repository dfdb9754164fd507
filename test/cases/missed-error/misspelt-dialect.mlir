// Right: errors for the undefined operand and for the misspelt upstream dialect.
func.func @g(%a: tensor<8x16xf32>) -> tensor<8x16xf32> {
  %e = mhlo.add %a, %nowhere : tensor<9x9xf16>
  %g = airth.addf %e, %e : tensor<8x16xf32>
  return %g : tensor<8x16xf32>
}
