// sound: a zero of size 1 broadcasts nothing
func.func @f(%a: tensor<?xi32>) -> tensor<?xi32> {
  %z = "tosa.const"() {values = dense<0> : tensor<1xi32>} : () -> tensor<1xi32>
  %r = tosa.add %a, %z : (tensor<?xi32>, tensor<1xi32>) -> tensor<?xi32>
  return %r : tensor<?xi32>
}

// -----

// sound: the sizes are static
func.func @f(%a: tensor<4xi32>) -> tensor<4xi32> {
  %z = "tosa.const"() {values = dense<0> : tensor<4xi32>} : () -> tensor<4xi32>
  %r = tosa.add %a, %z : (tensor<4xi32>, tensor<4xi32>) -> tensor<4xi32>
  return %r : tensor<4xi32>
}

// -----

// faulty: tosa.sub
func.func @f(%a: tensor<?xi32>) -> tensor<?xi32> {
  %z = "tosa.const"() {values = dense<0> : tensor<4xi32>} : () -> tensor<4xi32>
  %r = tosa.sub %a, %z : (tensor<?xi32>, tensor<4xi32>) -> tensor<?xi32>
  return %r : tensor<?xi32>
}

// -----

// faulty: tosa.mul
func.func @f(%a: tensor<?xi32>) -> tensor<?xi32> {
  %o = "tosa.const"() {values = dense<1> : tensor<4xi32>} : () -> tensor<4xi32>
  %s = "tosa.const"() {values = dense<0> : tensor<1xi8>} : () -> tensor<1xi8>
  %r = tosa.mul %a, %o, %s : (tensor<?xi32>, tensor<4xi32>, tensor<1xi8>) -> tensor<?xi32>
  return %r : tensor<?xi32>
}

// -----

// sound: integers times zero are zero
func.func @f(%a: tensor<4xi32>) -> tensor<4xi32> {
  %z = "tosa.const"() {values = dense<0> : tensor<4xi32>} : () -> tensor<4xi32>
  %s = "tosa.const"() {values = dense<0> : tensor<1xi8>} : () -> tensor<1xi8>
  %r = tosa.mul %a, %z, %s : (tensor<4xi32>, tensor<4xi32>, tensor<1xi8>) -> tensor<4xi32>
  return %r : tensor<4xi32>
}

// -----

// faulty: dense<-0.000000e+00>
func.func @f() -> tensor<1xf32> {
  %a = "tosa.const"() {values = dense<-3.0> : tensor<1xf32>} : () -> tensor<1xf32>
  %z = "tosa.const"() {values = dense<0.0> : tensor<1xf32>} : () -> tensor<1xf32>
  %s = "tosa.const"() {values = dense<0> : tensor<1xi8>} : () -> tensor<1xi8>
  %r = tosa.mul %a, %z, %s : (tensor<1xf32>, tensor<1xf32>, tensor<1xi8>) -> tensor<1xf32>
  return %r : tensor<1xf32>
}

// -----

// faulty: dense<10000>
func.func @f() -> tensor<1xi32> {
  %a = "tosa.const"() {values = dense<-100> : tensor<1xi8>} : () -> tensor<1xi8>
  %s = "tosa.const"() {values = dense<0> : tensor<1xi8>} : () -> tensor<1xi8>
  %r = tosa.mul %a, %a, %s : (tensor<1xi8>, tensor<1xi8>, tensor<1xi8>) -> tensor<1xi32>
  return %r : tensor<1xi32>
}

// -----

// faulty: dense<true>
func.func @f() -> tensor<1xi1> {
  %a = "tosa.const"() {values = dense<0.25> : tensor<1xf32>} : () -> tensor<1xf32>
  %r = tosa.cast %a : (tensor<1xf32>) -> tensor<1xi1>
  return %r : tensor<1xi1>
}

// -----

// sound: zero is false
func.func @f() -> tensor<1xi1> {
  %a = "tosa.const"() {values = dense<0.0> : tensor<1xf32>} : () -> tensor<1xf32>
  %r = tosa.cast %a : (tensor<1xf32>) -> tensor<1xi1>
  return %r : tensor<1xi1>
}

// -----

// sound: false is zero
func.func @f() -> tensor<1xf32> {
  %a = "tosa.const"() {values = dense<false> : tensor<1xi1>} : () -> tensor<1xi1>
  %r = tosa.cast %a : (tensor<1xi1>) -> tensor<1xf32>
  return %r : tensor<1xf32>
}

// -----

// faulty: tosa.greater
func.func @f() -> tensor<1xi1> {
  %a = "tosa.const"() {values = dense<200> : tensor<1xui8>} : () -> tensor<1xui8>
  %b = "tosa.const"() {values = dense<1> : tensor<1xui8>} : () -> tensor<1xui8>
  %r = tosa.greater %a, %b : (tensor<1xui8>, tensor<1xui8>) -> tensor<1xi1>
  return %r : tensor<1xi1>
}

// -----

// faulty: tosa.clamp
func.func @f(%a: tensor<1xf32>) -> tensor<1xf32> {
  %r = tosa.clamp %a {min_val = 0xFF800000 : f32, max_val = 0x7F800000 : f32, nan_mode = IGNORE} : (tensor<1xf32>) -> tensor<1xf32>
  return %r : tensor<1xf32>
}
