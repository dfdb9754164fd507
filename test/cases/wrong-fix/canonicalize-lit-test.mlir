// Command: tensor-lsp canonicalize -i, which without a path takes the whole directory.
// Right: a lit test is left alone, as by `check --fix`.
// RUN: mlir-opt %s | FileCheck %s
// CHECK: tensor.cast
func.func @f(%a: tensor<8xf32>, %i: index) -> f32 {
  %d = tensor.cast %a : tensor<8xf32> to tensor<?xf32>
  %x = tensor.extract %d[%i] : tensor<?xf32>
  return %x : f32
}
