-- A view stays with its op, whatever becomes of the buffer.
local tests = {}

local function open_view(editor, command, pattern)
  editor:open_model()
  editor:type(("/%%still =<CR>:TensorLsp %s<CR>"):format(command))
  editor:sees(pattern)
end

tests["the views open in an unnamed buffer"] = function(editor)
  editor:open("model.mlir")
  editor:type("yG:enew<CR>P:set filetype=mlir<CR>")
  editor:sees("%[No Name%]")
  editor:sees("5 ops become 1")
  editor:type("/%still =<CR>:TensorLsp dataflow<CR>")
  editor:sees("// Used by")
  editor:type("q:TensorLsp preview<CR>")
  editor:sees("return %%size")
  editor:type("q:TensorLsp explain<CR>")
  editor:sees("arith%.muli %(line 15%)")
  editor:type("/(line 15)<CR><CR>")
  editor:wait("the cursor on the op", function()
    return editor:lua("return vim.fn.bufname() .. vim.fn.line('.')") == "15"
  end)
end

tests["the trace leads to the op after a save"] = function(editor)
  open_view(editor, "explain", "arith%.muli %(line 15%)")
  editor:type("<C-w>pggO// One more line.<Esc>")
  editor:sees("arith%.muli %(line 16%)")
  editor:type(":write<CR><C-w>p/(line 16)<CR><CR>")
  editor:stands_on("^  %%still = ")
end

tests["the trace finds its op after a reload, a filter and a new name"] = function(editor)
  open_view(editor, "explain", "arith%.muli %(line 15%)")
  local text = editor:read("model.mlir")
  editor:write("model.mlir", ("// Above.\n"):rep(9) .. text:gsub("index", "i64"))
  editor:type("<C-w>p:edit!<CR>")
  editor:sees("arith%.muli %(line 24%)")
  editor:write("model.mlir", ("// Above.\n"):rep(2) .. text)
  editor:type(":checktime<CR>")
  editor:sees("arith%.muli %(line 17%)")
  editor:type(":set shell=/bin/sh<CR>:%!/bin/sed 1d<CR>")
  editor:sees("arith%.muli %(line 16%)")
  editor:type(":saveas other.mlir<CR>ggdd")
  editor:sees("arith%.muli %(line 15%)")
end

tests["the dataflow says that its op is gone, until an undo"] = function(editor)
  open_view(editor, "dataflow", "// Used by")
  editor:type("<C-w>pdd")
  editor:sees("The chosen op is gone")
  editor:type("u")
  editor:sees("%%still = arith%.muli : index[^\n]*// line 15\n// ")
end

tests["a preview says that its function is gone, until an undo"] = function(editor)
  editor:open_model()
  editor:type(":TensorLsp preview<CR>")
  editor:sees("canonicalize on @project")
  editor:type("gT:1,10d<CR>gt")
  editor:sees("@project is gone")
  editor:type("gTugt")
  editor:sees("ins%(%%tokens")
end

return tests
