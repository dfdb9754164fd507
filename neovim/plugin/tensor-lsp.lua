if vim.g.loaded_tensor_lsp then
  return
end
vim.g.loaded_tensor_lsp = true

if vim.fn.has("nvim-0.11") == 0 then
  vim.notify("tensor-lsp needs Neovim 0.11 or later.", vim.log.levels.WARN)
  return
end

vim.filetype.add({
  pattern = {
    [".*"] = {
      function(_, buffer)
        local first = buffer and vim.api.nvim_buf_get_lines(buffer, 0, 1, false)[1] or ""
        return vim.startswith(first, "// -----// IR Dump ") and "mlir" or nil
      end,
      { priority = -math.huge },
    },
  },
})

local group = vim.api.nvim_create_augroup("tensor-lsp", {})

vim.api.nvim_create_autocmd({ "LspAttach", "LspDetach" }, {
  group = group,
  callback = function(event)
    local server = require("tensor-lsp.server")
    local client = vim.lsp.get_client_by_id(event.data.client_id)
    if not client or client.name ~= server.name then
      return
    elseif event.event == "LspAttach" then
      require("tensor-lsp.decorations").enable(event.buf)
    else
      server.revive(client, event.buf)
    end
  end,
})

vim.api.nvim_create_autocmd("BufReadCmd", {
  group = group,
  pattern = "*.mlirbc",
  nested = true,
  callback = function(event)
    require("tensor-lsp.bytecode").read(event.buf)
  end,
})

vim.api.nvim_create_user_command("TensorLsp", function(call)
  require("tensor-lsp.commands").run(call)
end, {
  desc = "Canonicalize, preview or explain MLIR",
  nargs = "+",
  range = true,
  complete = function(lead, line, cursor)
    return require("tensor-lsp.commands").complete(lead, line:sub(1, cursor))
  end,
})

-- `vim.lsp.enable(name, false)` stores nil under the name, and `next` accepts only a key that has
-- been stored. That trace lasts until the table grows, hence the option.
local has_user_decided = pcall(next, vim.lsp._enabled_configs, "tensor_lsp")
if not has_user_decided and (vim.g.tensor_lsp or {}).enable ~= false then
  vim.lsp.enable("tensor_lsp")
end
