local tests = {}

-- Neovim asks for a list 25 ms after a sigil or a dot. No typist's next key beats the answer.
local await_list = [[
  vim.wait((...):find("[.%%^@#!]") and 50 or 2)
  vim.wait(60000, function()
    return not vim.iter(pairs(vim.lsp.get_clients()[1].requests)):any(function(_, request)
      return request.method == "textDocument/completion" and request.type == "pending"
    end)
  end, 1)
]]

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
      editor:lua(await_list, key)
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
