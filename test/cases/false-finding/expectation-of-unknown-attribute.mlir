// RUN: torch-mlir-opt %s -verify-diagnostics
// The error comes from the unloaded dialect's attribute verifier, so it is not unmet.
// expected-error @+1 {{'torch.type_bound' must be TypeAttr}}
func.func private @g(%n: i64 {torch.type_bound = 7})
