--- Opens `.mlirbc` files as text.
local server = require("tensor-lsp.server")

local M = {}

local timeout_ms = 60000

---@param client? vim.lsp.Client
---@param buffer integer
---@return string? text
---@return string? failure
local function convert(client, buffer)
  local is_ready = client and vim.wait(timeout_ms, function()
    return client.initialized or client:is_stopped()
  end)
  if not is_ready then
    return nil, server.is_enabled() and "the server did not start" or "the server is turned off"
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
  -- The user's `root_dir` may find the project only of an ordinary buffer, so this comes first.
  local has_started, client = pcall(server.start, buffer, false)
  -- `:write` must never put text, or an empty buffer, in the place of the bytecode.
  vim.bo[buffer].buftype = "nowrite"
  vim.bo[buffer].swapfile = false
  local text, failure = convert(has_started and client or nil, buffer)
  if not text then
    server.notify(("cannot read this bytecode: %s"):format(failure), vim.log.levels.ERROR)
    return
  end
  local views = require("tensor-lsp.views")
  views.fill(buffer, views.lines_of(text))
  vim.bo[buffer].filetype = "mlir"
  vim.b[buffer].tensor_lsp_root = client.root_dir
  vim.lsp.buf_attach_client(buffer, client.id)
end

return M
