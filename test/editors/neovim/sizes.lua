local tests = {}

local model = [[
func.func @main(%x: tensor<?xf32>) -> tensor<?xf32> {
  %e = math.exp %x : tensor<?xf32>
  return %e : tensor<?xf32>
}
]]

tests["asks for a size, and carries it through"] = function(editor)
  editor:write("sizes.mlir", model)
  editor:open("sizes.mlir")
  editor:wait("the server", function()
    return editor:lua("return #vim.lsp.get_clients({ bufnr = 0 })") > 0
  end)
  editor:type("2Gf?")
  editor:lua([[vim.lsp.buf.code_action({ apply = true, filter = function(action)
    return action.title == "Set this size..."
  end })]])
  editor:sees("Set dim%(%%x, 0%) to:")
  editor:type("8<CR>")
  editor:holds((model:gsub("?", "8")))
end

return tests
