--- Windows that show the server's previews and traces. `q` closes them.
local server = require("tensor-lsp.server")

local M = {}

---@param text string
---@return string[]
function M.lines_of(text)
  return vim.split((text:gsub("\r?\n$", "")), "\r?\n")
end

--- Opens a read-only buffer with the Ex command `open`.
---@param open string
---@param view {name: string, lines: string[], filetype: string, close: string}
local function open_scratch(open, view)
  local buffer = vim.api.nvim_create_buf(false, true)
  vim.api.nvim_buf_set_lines(buffer, 0, -1, false, view.lines)
  vim.api.nvim_buf_set_name(buffer, ("tensor-lsp://%d/%s"):format(buffer, view.name))
  vim.bo[buffer].modifiable = false
  vim.bo[buffer].bufhidden = "wipe"
  vim.cmd(("%s sbuffer %d"):format(open, buffer))
  vim.bo[buffer].filetype = view.filetype
  vim.keymap.set("n", "q", ("<Cmd>%s<CR>"):format(view.close), { buffer = buffer, nowait = true })
end

---@param open string
---@param name string
---@param lines string[]
local function open_diff_side(open, name, lines)
  open_scratch(open, { name = name, lines = lines, filetype = "mlir", close = "tabclose" })
  vim.cmd.diffthis()
end

---@param client vim.lsp.Client
---@param params {textDocument: lsp.TextDocumentIdentifier, position?: lsp.Position}
function M.preview(client, params)
  local source = vim.uri_to_bufnr(params.textDocument.uri)
  local written = vim.api.nvim_buf_get_lines(source, 0, -1, false)
  server.request(client, "tensor-lsp/preview", params, function(preview)
    if preview.diff == "" then
      server.notify(preview.title .. " changes nothing.")
    else
      local before = type(preview.before) == "string" and M.lines_of(preview.before) or written
      open_diff_side("tab", "before", before)
      open_diff_side("vertical rightbelow", preview.title, M.lines_of(preview.text))
    end
    if #preview.notes > 0 then
      server.notify(table.concat(preview.notes, "\n"), vim.log.levels.WARN)
    end
  end)
end

---@param client vim.lsp.Client
---@param params {textDocument: lsp.TextDocumentIdentifier, position?: lsp.Position, scope: string}
function M.explain(client, params)
  server.request(client, "tensor-lsp/explain", params, function(trace)
    local lines = M.lines_of(trace.text)
    open_scratch("rightbelow", { name = "trace", lines = lines, filetype = "diff", close = "quit" })
  end)
end

return M
