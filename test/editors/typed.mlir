// Each line is typed key by key, and ends in a word such as ten
func.func @sum(%a: i32, %a2: i32, %n: index) -> i32 {
  %0 = arith.addi %a, %a : i32
  %1 = arith.constant 1 : index
  %10 = arith.constant 0 : index
  %r = scf.for %i = %10 to %n step %1
      iter_args(%acc = %0) -> i32 {
    %next = arith.addi %acc,
        %a
        : i32
    scf.yield %next : i32
  }
  return %r : i32
}
func.func @branch(%c: i1) {
  %no = arith.constant 0 : i1
  cf.cond_br %c, ^bb10, ^bb1
^bb10:
  cf.br ^bb1
^bb1:
  return
}
func.func @square(%x: tensor<4x4xf32>) ->
    tensor<4x4xf32> {
  %y = linalg.matmul
      ins(%x, %x : tensor<4x4xf32>, tensor<4x4xf32>)
      outs(%x : tensor<4x4xf32>) -> tensor<4x4xf32>
  return %y :
      tensor<4x4xf32>
}
func.func @twice(%x: tensor<f32>) -> tensor<f32> {
  %y = stablehlo.add %x, %x : tensor<f32>
  %z = "stablehlo.abs"(%y) :
      (tensor<f32>) -> tensor<f32>
  return %z : tensor<f32>
}
