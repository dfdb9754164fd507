--- Applies the server's canonicalizations and fixes to the current buffer, and says what they did.
local server = require("tensor-lsp.server")

local M = {}

local max_notes = 3

---@param edits lsp.TextEdit[]
---@param window integer
---@return string
---@return boolean is_partly_unseen
local function describe_reach(edits, window)
  local top, bottom = vim.fn.line("w0", window), vim.fn.line("w$", window)
  local lines, unseen, counted = 0, 0, 0
  for _, edit in ipairs(edits) do
    local first, finish = edit.range.start.line + 1, edit.range["end"]
    local last = math.max(first, finish.character == 0 and finish.line or finish.line + 1)
    for line = math.max(first, counted + 1), last do
      lines, counted = lines + 1, line
      unseen = unseen + ((line < top or line > bottom) and 1 or 0)
    end
  end
  local reach = ("%d line%s changed"):format(lines, lines == 1 and "" or "s")
  return unseen > 0 and ("%s, %d off screen"):format(reach, unseen) or reach, unseen > 0
end

---@param client vim.lsp.Client
---@param range lsp.Range
---@param scope "op"|"selection"|"function"|"file"|"fixes"
function M.apply(client, range, scope)
  local buffer, window = vim.api.nvim_get_current_buf(), vim.api.nvim_get_current_win()
  if not vim.bo[buffer].modifiable then
    server.notify("this buffer is read-only.", vim.log.levels.ERROR)
    return
  end
  local tick = vim.b[buffer].changedtick
  local document = vim.lsp.util.make_text_document_params(buffer)
  local params = { textDocument = document, range = range, scope = scope }
  server.request(client, "tensor-lsp/rewrite", params, function(result)
    if not vim.api.nvim_buf_is_loaded(buffer) or vim.b[buffer].changedtick ~= tick then
      server.notify("the buffer changed meanwhile, so nothing was applied.", vim.log.levels.WARN)
      return
    end
    local reach = #result.edits > 0 and ": " .. describe_reach(result.edits, window) or ""
    vim.lsp.util.apply_text_edits(result.edits, buffer, client.offset_encoding)
    local notes = vim.list_slice(result.notes, 1, max_notes)
    if #result.notes > max_notes then
      table.insert(notes, ("and %d more"):format(#result.notes - max_notes))
    end
    server.notify(table.concat({ result.summary .. reach .. ".", unpack(notes) }, "\n"))
  end)
end

--- Makes the client's code actions say what they do off screen. Neovim has no event for that.
---@param client vim.lsp.Client
function M.report_actions(client)
  local request = client.request
  function client.request(self, method, params, handler, ...)
    if method ~= "codeAction/resolve" or not handler then
      return request(self, method, params, handler, ...)
    end
    return request(self, method, params, function(failure, action, ...)
      local change = vim.tbl_get(action or {}, "edit", "documentChanges", 1)
      local edits = change and change.edits
        or select(2, next(vim.tbl_get(action or {}, "edit", "changes") or {}))
      local reach, is_partly_unseen = describe_reach(edits or {}, vim.api.nvim_get_current_win())
      handler(failure, action, ...)
      if is_partly_unseen then
        server.notify(("%s: %s."):format(action.title, reach))
      end
    end, ...)
  end
end

return M
