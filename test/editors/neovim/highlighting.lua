local tests = {}

-- A line, a piece of it, and that piece's syntax group.
local samples = {
  { "// RUN: mlir-opt %s", "mlir-opt", "mlirRun" },
  { "// CHECK-NEXT: return", "return", "mlirCheck" },
  { "// expected-error @+1 {{bad}}", "bad", "mlirExpectation" },
  { "// NOTE: a.b", "a.b", "mlirComment" },
  { "// -----", "--", "mlirSection" },
  { "%a = tensor.cast %b", "tensor.cast", "mlirOp" },
  { "%a = tensor.cast %b", "%b", "mlirValue" },
  { '"my.op"() {url = "a//b"}', "my.op", "mlirGenericOp" },
  { '"my.op"() {url = "a//b"}', "//b", "mlirString" },
  { "a.b {my.key = 1}", "my.key", "" },
  { "tensor<4x?xf32>", "f32", "mlirShaped" },
  { "tensor<4x?xf32>", "?", "mlirDynamic" },
  { "vector<[4]xi8>", "i8", "mlirShaped" },
  { "^bb0(%i: index):", "index", "mlirType" },
  { "call @f() : !my.type", "@f", "mlirSymbol" },
  { "call @f() : !my.type", "my.type", "mlirDialectType" },
}

tests["highlights MLIR and lit's lines"] = function(editor)
  local lines = vim.tbl_map(function(sample)
    return sample[1]
  end, samples)
  editor:write("new.mlir", table.concat(lines, "\n"))
  editor:open("new.mlir")
  for row, sample in ipairs(samples) do
    local line, piece, wanted = unpack(sample)
    local id = editor:lua("return vim.fn.synID(...)", row, line:find(piece, 1, true), 1)
    local group = editor:lua("return vim.fn.synIDattr(..., 'name')", id)
    assert(group == wanted, ("%s in %s is %q, not %q"):format(piece, line, group, wanted))
  end
end

return tests
