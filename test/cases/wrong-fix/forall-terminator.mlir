// Command: tensor-lsp check --fix, with the typo `in_paralel` still in the file.
// Right: the loop is left alone until it parses.
func.func @copy(%in: tensor<4xf32>, %out: tensor<4xf32>) -> tensor<?xf32> {
  %d = tensor.cast %out : tensor<4xf32> to tensor<?xf32>
  %r = scf.forall (%i) in (4) shared_outs(%o = %d) -> tensor<?xf32> {
    %s = tensor.extract_slice %in[%i] [1] [1] : tensor<4xf32> to tensor<1xf32>
    scf.forall.in_paralel {
      tensor.parallel_insert_slice %s into %o[%i] [1] [1] : tensor<1xf32> into tensor<?xf32>
    }
  }
  return %r : tensor<?xf32>
}
