--- Opens `.mlirbc` files as text.
local server = require("tensor-lsp.server")

local M = {}

local timeout_ms = 60000

---@param buffer integer
---@return string? text
---@return string? failure
local function convert(buffer)
  local client = server.start(buffer, { attach = false })
  local is_ready = client and vim.wait(timeout_ms, function()
    return client.initialized or client:is_stopped()
  end)
  if not is_ready then
    return nil, "the server did not start"
  end
  local params = { uri = vim.uri_from_bufnr(buffer) }
  local reply, failure = client:request_sync("mlir/convertFromBytecode", params, timeout_ms, buffer)
  if not reply or reply.err then
    return nil, reply and reply.err.message or failure
  end
  return reply.result.output
end

---@param buffer integer
function M.read(buffer)
  -- `:write` must never put text, or an empty buffer, in the place of the bytecode.
  vim.bo[buffer].buftype = "nowrite"
  vim.bo[buffer].swapfile = false
  local text, failure = convert(buffer)
  if not text then
    server.notify(("cannot read this bytecode: %s"):format(failure), vim.log.levels.ERROR)
    return
  end
  vim.bo[buffer].modifiable = true
  vim.api.nvim_buf_set_lines(buffer, 0, -1, false, require("tensor-lsp.views").lines_of(text))
  vim.bo[buffer].modifiable = false
  vim.bo[buffer].filetype = "mlir"
  server.start(buffer)
end

return M
