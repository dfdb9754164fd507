local tests = {}

local function running_clients(editor)
  return editor:lua("return vim.tbl_map(function(c) return c.id end, vim.lsp.get_clients())")
end

tests["says what to do without a server, and takes none from the repository"] = function(editor)
  editor:write("tensor-lsp", "#!/bin/sh\n: > ran\n", "rwx------")
  editor.path = ".:"
  editor:open("model.mlir")
  editor:told("no server was found. Install")
  editor:type(":TensorLsp explain<CR>")
  editor:told("no server is attached")
  editor:type(":checkhealth tensor-lsp<CR>")
  editor:sees("ERROR No server was found")
  assert(#running_clients(editor) == 0 and not editor:exists("ran"))
end

tests["runs the server that the user names"] = function(editor)
  editor.path = editor.home
  editor:open_model(("vim.lsp.config('tensor_lsp', { cmd = { %q } })"):format(vim.env.TENSOR_LSP))
  editor:type(":checkhealth tensor-lsp<CR>")
  editor:sees("OK [^\n]*tensor%-lsp %d[^\n]*MLIR 22")
end

tests["restarts"] = function(editor)
  editor:open_model()
  local before = running_clients(editor)
  editor:type(":TensorLsp restart<CR>")
  editor:wait("a new server", function()
    local after = running_clients(editor)
    return #after == 1 and after[1] ~= before[1]
  end)
  editor:finds("foldable-cast")
end

tests["turns inlay hints off on request"] = function(editor)
  editor:open_model("vim.g.tensor_lsp = { inlay_hints = false }")
  assert(not editor:lua("return vim.lsp.inlay_hint.is_enabled({ bufnr = 0 })"))
end

tests["knows a pass dump under any name"] = function(editor)
  editor:write("passes.out", "// -----// IR Dump After CSE (cse) //----- //\nmodule {\n}\n")
  editor:open("passes.out")
  assert(editor:lua("return vim.bo.filetype") == "mlir")
end

tests["completes and checks the command's words"] = function(editor)
  editor:open_model()
  local function completions(line)
    return table.concat(editor:lua("return vim.fn.getcompletion(..., 'cmdline')", line), " ")
  end
  assert(completions("TensorLsp pre") == "preview")
  assert(completions("TensorLsp canonicalize f") == "function file")
  editor:type(":TensorLsp canonicalize fiel<CR>")
  editor:told('canonicalize does not take "fiel"')
end

tests["has a help page"] = function(editor)
  editor:open("model.mlir")
  editor:type(":help tensor-lsp-setup<CR>")
  editor:sees("None is needed")
end

return tests
