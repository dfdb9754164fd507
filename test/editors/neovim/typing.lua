local tests = {}

local function type_functions(editor, setup)
  editor:open_model()
  editor:lua(setup)
  editor:type("ggcGarith.addui_e<C-x><C-o>")
  editor:sees("arith%.addui_extended")
  editor:type("<Esc>ggcG")
  local typed = vim.fn.readblob(editor.plugin .. "/../test/editors/typed.mlir"):gsub("\n +", "\n")
  for line in typed:gmatch("(.-)\n") do
    for key in line:gmatch(".") do
      editor:type(key == "<" and "<lt>" or key)
      vim.wait(2)
    end
    vim.wait(100)
    -- On a busy machine, the list for the key before may still be open.
    vim.wait(5000, function()
      return editor:lua("return vim.fn.pumvisible()") == 0
    end, 50)
    editor:type("<CR>")
  end
  editor:holds(typed .. "\n")
end

tests["leaves typed text as it is"] = function(editor)
  type_functions(editor, "")
end

tests["leaves typed text as it is where completion opens by itself"] = function(editor)
  type_functions(editor, [[
    vim.o.completeopt = "menuone,noinsert"
    vim.lsp.completion.enable(true, vim.lsp.get_clients()[1].id, 0, { autotrigger = true })
  ]])
end

return tests
