// sound: nothing is masked
func.func @f(%a: tensor<4xi32>, %b: tensor<4xi32>, %m: vector<4xi1>, %x: i32, %v: vector<4xi32>) -> tensor<4xi32> {
  %z = arith.constant 0 : index
  %l = vector.transfer_read %a[%z], %x {in_bounds = [true]} : tensor<4xi32>, vector<4xi32>
  %r = vector.transfer_write %l, %b[%z] {in_bounds = [true]} : vector<4xi32>, tensor<4xi32>
  return %r : tensor<4xi32>
}

// -----

// sound: the lanes go back where they came from
func.func @f(%a: tensor<4xi32>, %b: tensor<4xi32>, %m: vector<4xi1>, %x: i32, %v: vector<4xi32>) -> tensor<4xi32> {
  %z = arith.constant 0 : index
  %l = vector.transfer_read %a[%z], %x, %m {in_bounds = [true]} : tensor<4xi32>, vector<4xi32>
  %r = vector.transfer_write %l, %a[%z], %m {in_bounds = [true]} : vector<4xi32>, tensor<4xi32>
  return %r : tensor<4xi32>
}

// -----

// faulty: vector.transfer_write
func.func @f(%a: tensor<4xi32>, %b: tensor<4xi32>, %m: vector<4xi1>, %x: i32, %v: vector<4xi32>) -> tensor<4xi32> {
  %z = arith.constant 0 : index
  %l = vector.transfer_read %a[%z], %x {in_bounds = [true]} : tensor<4xi32>, vector<4xi32>
  %r = vector.transfer_write %l, %b[%z], %m {in_bounds = [true]} : vector<4xi32>, tensor<4xi32>
  return %r : tensor<4xi32>
}

// -----

// faulty: vector.transfer_write
func.func @f(%a: tensor<4xi32>, %b: tensor<4xi32>, %m: vector<4xi1>, %x: i32, %v: vector<4xi32>) -> tensor<4xi32> {
  %z = arith.constant 0 : index
  %l = vector.transfer_read %a[%z], %x, %m {in_bounds = [true]} : tensor<4xi32>, vector<4xi32>
  %r = vector.transfer_write %l, %a[%z] {in_bounds = [true]} : vector<4xi32>, tensor<4xi32>
  return %r : tensor<4xi32>
}

// -----

// faulty: vector.transfer_read
func.func @f(%a: tensor<4xi32>, %b: tensor<4xi32>, %m: vector<4xi1>, %x: i32, %v: vector<4xi32>) -> vector<4xi32> {
  %z = arith.constant 0 : index
  %t = vector.transfer_write %v, %a[%z] {in_bounds = [true]} : vector<4xi32>, tensor<4xi32>
  %r = vector.mask %m { vector.transfer_read %t[%z], %x {in_bounds = [true]} : tensor<4xi32>, vector<4xi32> } : vector<4xi1> -> vector<4xi32>
  return %r : vector<4xi32>
}

// -----

// faulty: vector.transfer_write %arg4, %0[
func.func @f(%a: tensor<4xi32>, %b: tensor<4xi32>, %m: vector<4xi1>, %x: i32, %v: vector<4xi32>) -> tensor<4xi32> {
  %z = arith.constant 0 : index
  %t = vector.transfer_write %v, %a[%z] {in_bounds = [true]} : vector<4xi32>, tensor<4xi32>
  %r = vector.mask %m { vector.transfer_write %v, %t[%z] {in_bounds = [true]} : vector<4xi32>, tensor<4xi32> } : vector<4xi1> -> tensor<4xi32>
  return %r : tensor<4xi32>
}

// -----

// faulty: vector.insert
func.func @f() -> vector<2xi32> {
  %i = arith.constant -1 : index
  %x = arith.constant 5 : i32
  %c = arith.constant dense<[1, 2]> : vector<2xi32>
  %r = vector.insert %x, %c[%i] : i32 into vector<2xi32>
  return %r : vector<2xi32>
}

// -----

// sound: the vector is small
func.func @f() -> vector<4xi32> {
  %x = arith.constant 5 : i32
  %c = arith.constant dense<0> : vector<4xi32>
  %r = vector.insert %x, %c[1] : i32 into vector<4xi32>
  return %r : vector<4xi32>
}
