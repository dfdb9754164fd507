// RUN: mlir-opt %s --canonicalize --cse | FileCheck %s

// CHECK-DAG:   #[[$ID:.+]] = affine_map<(d0, d1) -> (d0, d1)>
#id = affine_map<(i, j) -> (i, j)>

// CHECK-LABEL: func.func private @relu(
// CHECK-SAME:      %[[X:.+]]: tensor<4x8xf32>)
// CHECK-DAG:     %[[ZERO:.+]] = arith.constant 0.{{0+}}e+00 : f32
// CHECK-DAG:     %[[OUT:.+]] = tensor.empty() : tensor<4x8xf32>
// CHECK:         linalg.generic {indexing_maps = [#[[$ID]], #[[$ID]]]
// CHECK-SAME:      ins(%[[X]] : tensor<4x8xf32>) outs(%[[OUT]] : tensor<4x8xf32>)
// CHECK:           %[[MAX:.+]] = arith.maximumf %{{.+}}, %[[ZERO]] : f32
// CHECK-NEXT:      linalg.yield %[[MAX]] : f32
func.func private @relu(%x: tensor<4x8xf32>) -> tensor<4x8xf32> {
  %zero = arith.constant 0.0 : f32
  %out = tensor.empty() : tensor<4x8xf32>
  %y = linalg.generic {indexing_maps = [#id, #id], iterator_types = ["parallel", "parallel"]}
      ins(%x : tensor<4x8xf32>) outs(%out : tensor<4x8xf32>) {
  ^bb0(%in: f32, %unused: f32):
    %max = arith.maximumf %in, %zero : f32
    linalg.yield %max : f32
  } -> tensor<4x8xf32>
  return %y : tensor<4x8xf32>
}

// CHECK-LABEL: func.func @layers(
// CHECK-NOT:     tensor.cast
// CHECK:         %[[ACC:.+]] = linalg.fill
// CHECK-NEXT:    %[[FIRST:.+]] = linalg.matmul {{.*}} outs(%[[ACC]] : tensor<4x8xf32>)
// CHECK-NEXT:    %[[HIDDEN:.+]] = call @relu(%[[FIRST]])
// CHECK-NEXT:    linalg.matmul ins(%[[HIDDEN]], {{.*}} outs(%[[ACC]] : tensor<4x8xf32>)
// CHECK:         tosa.add
func.func @layers(%x: tensor<4x8xf32>, %w: tensor<8x8xf32>) -> tensor<4x8xf32> {
  %zero = arith.constant 0.0 : f32
  %any = tensor.cast %x : tensor<4x8xf32> to tensor<?x8xf32>
  %empty1 = tensor.empty() : tensor<4x8xf32>
  %acc1 = linalg.fill ins(%zero : f32) outs(%empty1 : tensor<4x8xf32>) -> tensor<4x8xf32>
  %first = linalg.matmul ins(%any, %w : tensor<?x8xf32>, tensor<8x8xf32>)
      outs(%acc1 : tensor<4x8xf32>) -> tensor<4x8xf32>
  %hidden = call @relu(%first) : (tensor<4x8xf32>) -> tensor<4x8xf32>
  %empty2 = tensor.empty() : tensor<4x8xf32>
  %acc2 = linalg.fill ins(%zero : f32) outs(%empty2 : tensor<4x8xf32>) -> tensor<4x8xf32>
  %second = linalg.matmul ins(%hidden, %w : tensor<4x8xf32>, tensor<8x8xf32>)
      outs(%acc2 : tensor<4x8xf32>) -> tensor<4x8xf32>
  %sum = tosa.add %second, %x : (tensor<4x8xf32>, tensor<4x8xf32>) -> tensor<4x8xf32>
  return %sum : tensor<4x8xf32>
}
