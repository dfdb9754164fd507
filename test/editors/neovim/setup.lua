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

tests["names the compiler in use"] = function(editor)
  local cmd = ("{ %q, '--compiler', 'no-such-opt' }"):format(vim.env.TENSOR_LSP)
  editor:open_model(("vim.lsp.config('tensor_lsp', { cmd = %s })"):format(cmd))
  editor:type("<CR>:checkhealth tensor-lsp<CR>")
  editor:sees("Compiler no%-such%-opt is not in use")
end

local function gets_new_server(editor, action)
  local before = running_clients(editor)
  action()
  editor:wait("a new server", function()
    local after = running_clients(editor)
    return #after == 1 and after[1] ~= before[1]
  end)
  editor:finds("foldable-cast")
end

tests["restarts in the user's root_dir"] = function(editor)
  editor:open_model(("vim.lsp.config('tensor_lsp', { root_dir = %q })"):format(editor.home))
  gets_new_server(editor, function()
    editor:type(":TensorLsp restart<CR>")
  end)
  assert(editor:lua("return vim.lsp.get_clients()[1].root_dir") == editor.home)
end

tests["revives a server three times"] = function(editor)
  local script = ('#!/bin/sh\necho $$ > pid\nexec "%s"\n'):format(vim.env.TENSOR_LSP)
  editor:write("own", script, "rwx------")
  editor:open_model(("vim.lsp.config('tensor_lsp', { cmd = { '%s/own' } })"):format(editor.project))
  local function kill()
    vim.uv.kill(tonumber(editor:read("pid")), "sigkill")
  end
  for _ = 1, 3 do
    gets_new_server(editor, kill)
  end
  kill()
  editor:told("stopped 4 times")
  editor:wait("no server", function()
    return #running_clients(editor) == 0
  end)
  gets_new_server(editor, function()
    editor:type(":TensorLsp restart<CR>")
  end)
end

tests["serves bytecode with the project's server, from any directory"] = function(editor)
  editor:add_bytecode("a.mlirbc")
  editor:open_model()
  editor:type((":cd /<CR>:edit %s/a.mlirbc<CR>"):format(editor.project))
  editor:sees("%%arg0")
  editor:finds("foldable-cast")
  assert(#running_clients(editor) == 1)
end

for name, config in pairs({
  ["vim.lsp.enable"] = "vim.lsp.enable('tensor_lsp', false)",
  ["its option"] = "vim.g.tensor_lsp = { enable = false }",
}) do
  tests["stays off by " .. name] = function(editor)
    editor:add_bytecode("a.mlirbc")
    editor:open("model.mlir", config)
    editor:type(":edit a.mlirbc<CR>")
    editor:told("cannot read this bytecode: the server is turned off")
    assert(editor:lua("return #vim.lsp.get_clients({ _uninitialized = true })") == 0)
  end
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
  assert(completions("vert TensorLsp pre") == "preview")
  assert(completions("silent TensorLsp preview symbol-d") == "symbol-dce")
  assert(completions("TensorLsp canonicalize f") == "function file")
  assert(completions("TensorLsp preview file any(cse,canonicali") == "any(cse,canonicalize")
  assert(completions("TensorLsp preview --cse --symbol-d") == "--symbol-dce")
  editor:type(":TensorLsp canonicalize fiel<CR>")
  editor:told('canonicalize does not take "fiel"')
end

tests["has a help page"] = function(editor)
  editor:open("model.mlir")
  editor:type(":help tensor-lsp-setup<CR>")
  editor:sees("None is needed")
end

return tests
