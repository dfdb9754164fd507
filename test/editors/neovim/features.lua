local tests = {}

tests["shows the diagnostic and the hover, and applies the fix"] = function(editor)
  editor:open_model([[vim.ui.select = function(items, _, choose) choose(items[1], 1) end]])
  editor:sees("W +%%loose")
  editor:lua("vim.diagnostic.open_float()")
  editor:sees("linalg%.matmul[^\n]*%[foldable%-cast%]")

  editor:type("lK")
  editor:sees("folds to.-tensor<8x16xf32>")

  editor:type("ftgra")
  editor:holds(editor:read("fixed.mlir"))
  editor:lua("vim.cmd.write()")
  assert(editor:read("model.mlir") == editor:read("fixed.mlir"))
end

tests["reports an error as it is typed"] = function(editor)
  editor:open_model()
  editor:type("/%one :<CR>aw<Esc>")
  editor:finds("syntax-error")
end

tests["shows an inlay hint"] = function(editor)
  editor:open_model()
  editor:sees("%%loose[^\n]*8x16[^\n]*tensor%.cast")
end

tests["previews from a code lens"] = function(editor)
  editor:open_model([[vim.ui.select = function(items, _, choose) choose(items[1], 1) end]])
  editor:sees("1 cast folds")
  editor:type("gg:lua vim.lsp.codelens.run()<CR>")
  editor:sees("ins%(%%loose.*ins%(%%tokens")
  assert(editor:lua("return vim.wo.diff"))
end

tests["canonicalizes the function, then the file"] = function(editor)
  editor:open_model()
  editor:type(":TensorLsp canonicalize<CR>")
  editor:holds(editor:read("fixed.mlir"))
  editor:type(":TensorLsp canonicalize file<CR>")
  editor:holds(editor:read("canonical.mlir"))
  editor:type(":TensorLsp canonicalize file<CR>")
  editor:told("nothing to canonicalize in this file")
end

tests["canonicalizes a selection"] = function(editor)
  editor:open_model()
  editor:type("V3j:TensorLsp canonicalize<CR>")
  editor:holds(editor:read("fixed.mlir"))
end

tests["canonicalizes one line"] = function(editor)
  editor:open_model()
  editor:type("/%still =<CR>:.TensorLsp canonicalize<CR>")
  editor:wait("the product to go", function()
    return not editor:text():find("arith.muli")
  end)
  assert(editor:text():find("tensor.cast"))
end

tests["fixes all"] = function(editor)
  editor:open_model()
  editor:type(":TensorLsp fix<CR>")
  editor:holds(editor:read("fixed.mlir"))
end

tests["previews in a diff, and leaves the buffer alone"] = function(editor)
  editor:open_model()
  editor:type(":TensorLsp preview file<CR>")
  editor:holds(editor:read("canonical.mlir"))
  assert(editor:lua("return vim.wo.diff"))
  editor:type("q")
  editor:holds(editor:read("model.mlir"))
end

tests["previews a pass pipeline, and names a wrong one"] = function(editor)
  editor:open_model()
  editor:type(":TensorLsp preview linalg-generalize-named-ops<CR>")
  editor:sees("linalg%.generic")
  editor:type("q:TensorLsp preview no-such-pass<CR>")
  editor:told("no%-such%-pass")
end

tests["explains an op"] = function(editor)
  editor:open_model()
  editor:type(":TensorLsp explain<CR>")
  editor:sees("\n%+ +ins%(%%tokens")
end

tests["opens bytecode as text, and never writes over it"] = function(editor)
  local opt = { vim.env.MLIR_TOOLS .. "/mlir-opt", "--emit-bytecode", "model.mlir", "-o=a.mlirbc" }
  assert(vim.system(opt, { cwd = editor.project }):wait().code == 0)
  local bytes = editor:read("a.mlirbc")
  editor:open("a.mlirbc")
  editor:sees("func%.func @project")
  editor:finds("foldable-cast")
  editor:lua("pcall(vim.cmd, 'write!')")
  assert(editor:read("a.mlirbc") == bytes)
end

return tests
