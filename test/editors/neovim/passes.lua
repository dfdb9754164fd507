-- Pass dumps and lit tests.
local tests = {}

local function open(editor, name, padding)
  local text = vim.fn.readblob(editor.plugin .. "/../test/editors/passes/" .. name)
  editor:write(name, text .. (padding or ""))
  editor:open(name)
  return text
end

local function stands_at(editor, line)
  editor:wait("the cursor on line " .. line, function()
    return editor:lua("return vim.fn.line('.')") == line
  end)
end

tests["a dump shows what each pass did"] = function(editor)
  -- Large enough for its lenses to be resolved one by one.
  open(editor, "dump.mlir", ("\n"):rep(200000))
  editor:sees("no change")
  editor:sees("1 op removed, 1 changed")
  editor:type("17G:lua vim.lsp.codelens.run()<CR>")
  editor:sees("cse %(section 3%)")
  editor:sees("%%1 = arith%.muli %%0, %%old%.1")
  editor:type("q4G0faK")
  editor:sees("Removed by .?cse.? %(section 3")
  editor:type("5G:TensorLsp pass next<CR>")
  stands_at(editor, 20)
  editor:told("Operands changed by cse")
  editor:type(":TensorLsp pass previous<CR>")
  stands_at(editor, 5)
  editor:type("11G:TensorLsp pass<CR>")
  editor:told("nothing changes under idle")
end

local function asks_once(editor)
  editor:open("model.mlir", [[
    Asked = 0
    vim.api.nvim_create_autocmd("LspRequest", { callback = function(event)
      local request = event.data.request
      if request.type == "pending" and request.method == "textDocument/codeLens" then
        Asked = Asked + 1
      end
    end })]])
  editor:wait("a lens", function()
    return editor:lua("return #vim.lsp.codelens.get({ bufnr = 0 })") > 0
  end)
  assert(editor:lua("return Asked") == 1)
end

-- Neovim 0.11 is made to ask each time that the diagnostics change.
if vim.lsp.codelens.enable then
  tests["asks for the lenses of a new buffer once"] = asks_once
end

tests["a failing check is shown and fixed"] = function(editor)
  local text = open(editor, "test.mlir")
  editor:finds("failing-check")
  editor:type("5G:lua vim.lsp.buf.code_action({apply = true, context = {only = {'quickfix'}}})<CR>")
  editor:holds((text:gsub("divsi", "muli")))
  editor:sees("FileCheck passes")
  editor:type("u")
  editor:sees("FileCheck fails on 1 line")
end

return tests
