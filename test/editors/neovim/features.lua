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

tests["runs a function from its lens"] = function(editor)
  editor:open_model()
  editor:lua([[vim.api.nvim_buf_set_lines(0, 0, -1, false, {
    "func.func @main() -> i32 {", "  %c = arith.constant 7 : i32", "  return %c : i32", "}" })
    vim.cmd.write()]])
  editor:sees("Run")
  editor:type("gg:lua vim.lsp.codelens.run()<CR>")
  editor:told("@main printed and returned: 7 : i32")
end

tests["canonicalizes the function, then the file"] = function(editor)
  editor:open_model()
  editor:type(":TensorLsp canonicalize<CR>")
  editor:holds(editor:read("fixed.mlir"))
  editor:type(":TensorLsp canonicalize file<CR>")
  editor:holds(editor:read("canonical.mlir"))
  editor:type(":TensorLsp canonicalize file<CR>")
  editor:told("Nothing to canonicalize in the file")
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

tests["leaves the rest of a body whose first line is selected"] = function(editor)
  editor:open_model()
  editor:type("/@width<CR>V3j:TensorLsp canonicalize<CR>")
  editor:told("Canonicalized the selection")
  assert(editor:text():find("arith.muli %%size") and not editor:text():find("arith.addi"))
end

tests["says how much of an edit is off screen"] = function(editor)
  editor:open_model()
  editor:type(":8split<CR>gg:TensorLsp canonicalize file<CR>")
  editor:told("Canonicalized the file: 7 lines changed, 5 off screen")
end

tests["says how much of a quick fix is off screen"] = function(editor)
  editor:open_model([[vim.ui.select = function(items, _, choose) choose(items[1], 1) end]])
  editor:type(":2split<CR>zbftgra")
  editor:told("Fold .*: 2 lines changed, 1 off screen")
end

tests["fixes all"] = function(editor)
  editor:open_model()
  editor:type(":TensorLsp fix<CR>")
  editor:holds(editor:read("fixed.mlir"))
  editor:told("Fixed 1 finding: 2 lines changed%.")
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

tests["the trace follows edits, and leads to the op"] = function(editor)
  editor:open_model()
  editor:type("/%still =<CR>:TensorLsp explain<CR>")
  editor:sees("arith%.muli %(line 15%)")
  editor:type("<C-w>pggO// One more line.<Esc>")
  editor:sees("arith%.muli %(line 16%)")
  editor:type("<C-w>p/(line 16)<CR><CR>")
  editor:stands_on("^  %%still = ")
  editor:type("dd")
  editor:sees("\n@width: ")
end

tests["a preview follows edits"] = function(editor)
  editor:open_model()
  editor:type("/@width<CR>:TensorLsp preview<CR>")
  editor:sees("return %%size")
  editor:type("gTggO// One more line.<Esc>:%s/%size/%extent/g<CR>gt")
  editor:sees("return %%extent")
end

tests["a preview shows the changed part of a long line"] = function(editor)
  local lines = { "func.func @f(%x: i32) -> i32 {", (" "):rep(300) .. "return %y : i32", "}" }
  lines[1] = lines[1]:gsub("@f", "@" .. ("f"):rep(300)) .. " %y = arith.andi %x, %x : i32"
  editor:write("long.mlir", table.concat(lines, "\n"))
  editor:open("long.mlir")
  editor:sees("2 ops become 1")
  editor:type(":TensorLsp preview file<CR>")
  editor:sees("arith%.andi[^\n]*│")
end

tests["shows the dataflow as text, with many uses in a group"] = function(editor)
  local text = "func.func @f(%x: f32) {\n"
  for use = 1, 9 do
    text = text .. ("  %%e%d = math.exp %%x : f32\n"):format(use)
  end
  editor:write("uses.mlir", text .. "  return\n}\n")
  editor:open("uses.mlir")
  editor:sees("ops become")
  editor:type("f%:TensorLsp dataflow<CR>")
  editor:sees("%%x : f32  // line 1\n// Used by\n  9 × math%.exp\n    %%e1 = math%.exp  // line 2")
  editor:type("G<CR>")
  editor:wait("the cursor on the last use", function()
    return editor:lua("return vim.fn.getline('.')") == "  %e9 = math.exp %x : f32"
  end)
end

tests["opens bytecode as text, and never writes over it"] = function(editor)
  editor:add_bytecode("a.mlirbc")
  local bytes = editor:read("a.mlirbc")
  editor:open("a.mlirbc")
  editor:sees("func%.func @project")
  editor:finds("foldable-cast")
  editor:lua("pcall(vim.cmd, 'write!')")
  assert(editor:read("a.mlirbc") == bytes)
end

return tests
