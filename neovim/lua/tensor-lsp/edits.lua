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
---@param method string
---@param params table
local function apply_answer(client, method, params)
  local buffer, window = vim.api.nvim_get_current_buf(), vim.api.nvim_get_current_win()
  if not vim.bo[buffer].modifiable then
    server.notify("this buffer is read-only.", vim.log.levels.ERROR)
    return
  end
  local tick = vim.b[buffer].changedtick
  server.request(client, method, params, function(result)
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

---@param client vim.lsp.Client
---@param range lsp.Range
---@param scope "op"|"selection"|"function"|"file"|"fixes"
function M.apply(client, range, scope)
  local document = vim.lsp.util.make_text_document_params(0)
  local params = { textDocument = document, range = range, scope = scope }
  apply_answer(client, "tensor-lsp/rewrite", params)
end

--- Asks for the number of the input that a code action names, and carries it through.
---@param command lsp.Command
---@param context {client_id: integer}
function M.set_size(command, context)
  local client = assert(vim.lsp.get_client_by_id(context.client_id))
  local size, buffer = command.arguments[1], vim.api.nvim_get_current_buf()
  local tick = vim.b[buffer].changedtick
  vim.ui.input({ prompt = ("Set %s to: "):format(size.name) }, function(number)
    if not number or number == "" then
      return
    end
    if vim.api.nvim_get_current_buf() ~= buffer or vim.b[buffer].changedtick ~= tick then
      server.notify("the buffer changed meanwhile, so nothing was applied.", vim.log.levels.WARN)
      return
    end
    apply_answer(client, "tensor-lsp/specialize", {
      textDocument = size.textDocument,
      position = size.position,
      set = { size.name .. "=" .. number },
    })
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
