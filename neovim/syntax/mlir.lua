if vim.b.current_syntax then
  return
end

--- Each row is a group, the standard group that it looks like, a very magic pattern, and options.
--- Of two that match at one place, the later wins.
---@type [string, string, string, string?][]
local rules = {
  { "Number", "Number", [[<(0x\x+|\d+(\.\d*([eE][+-]?\d+)?)?)]] },
  { "Boolean", "Boolean", [[<(true|false|unit)>]] },
  { "Keyword", "Keyword", [[<(ins|outs|shared_outs|iter_args|to|into|in|step|else|do)>]] },
  { "Modifier", "StorageClass", [[<(private|public|nested|attributes|floordiv|ceildiv|mod)>]] },
  { "Builtin", "Special", [[<(affine_map|affine_set|array|dense\w*|sparse|strided|loc)[<(]@=]] },
  { "Type", "Type", [[<([su]?i\d+|[bt]?f\d+(E\d\w*)?|index|none|complex|tuple)>]] },
  { "DialectType", "Type", [[![0-9A-Za-z_$.]+]] },
  { "Shaped", "Type", [[<(tensor|memref|vector)\<[]0-9?*x[]*\w*]], "contains=mlirDynamic" },
  { "Dynamic", "Special", "[?*]", "contained" },
  { "Op", "Function", [[<(\h\w*\.[0-9A-Za-z_$.]+|(module|return|call)>)]] },
  { "Key", "Normal", [[<\h[0-9A-Za-z_$.]*\ze\s*\=\=@!]], "transparent contains=NONE" },
  { "Value", "Identifier", [[\%[0-9A-Za-z_$.-]+(#\d+)?]] },
  { "Block", "Label", [[\^[0-9A-Za-z_$.-]+]] },
  { "Attribute", "Constant", [[#[0-9A-Za-z_$.]+]] },
  { "String", "String", [["([^"\\]|\\.)*"?]] },
  { "Symbol", "Constant", [[\@([0-9A-Za-z_$.]+|"[^"]*")]] },
  { "GenericOp", "Function", [["\w+\.[0-9A-Za-z_$.]+"\(@=]] },
  { "Comment", "Comment", [[//.*]], "contains=@Spell" },
  { "Section", "Title", [[^\s*// -----(\s*$|// IR Dump .*)]] },
  { "Run", "PreProc", [[//+\s*(RUN|REQUIRES|UNSUPPORTED|XFAIL|(RE)?DEFINE):.*]] },
  { "Check", "Special", [[//+\s*[0-9A-Z_-]*(CHECK|-NEXT|-SAME|-NOT|-DAG|-LABEL)[0-9A-Z_{}-]*:.*]] },
  { "Expectation", "WarningMsg", [[//+\s*expected-(error|warning|remark|note)>.*]] },
  { "Suppression", "SpecialComment", [[//\s*tensor-lsp:\s*(file-)?ignore>.*]] },
}

for _, rule in ipairs(rules) do
  local group, look, pattern, options = "mlir" .. rule[1], unpack(rule, 2)
  vim.cmd(("syntax match %s `\\v%s` %s"):format(group, pattern, options or ""))
  vim.api.nvim_set_hl(0, group, { link = look, default = true })
end

-- No rule spans lines.
vim.cmd("syntax sync maxlines=1")
vim.b.current_syntax = "mlir"
