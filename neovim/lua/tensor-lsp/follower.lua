--- Keeps a view in step with a place in its source buffer.
local server = require("tensor-lsp.server")

local M = {}

local settle_ms = 300
local marks = vim.api.nvim_create_namespace("tensor-lsp.follower")

---@class tensor_lsp.View
---@field method string
---@field params {textDocument: lsp.TextDocumentIdentifier, position?: lsp.Position, scope?: string}
---@field open fun(result: any, source: integer): integer? Gives the view's buffer.
---@field update fun(result: any, source: integer)
---@field fail fun(reason: string)

--- Puts a mark on the character nearest to a position, within the text of its line.
---@param source integer
---@param position lsp.Position
---@param encoding string
---@return integer
local function mark_at(source, position, encoding)
  local line = vim.api.nvim_buf_get_lines(source, position.line, position.line + 1, false)[1] or ""
  local column = vim.str_byteindex(line, encoding, position.character, false)
  column = math.max(math.min(column, #line - 1), #line:match("^%s*"))
  return vim.api.nvim_buf_set_extmark(source, marks, position.line, column, { invalidate = true })
end

---@param view tensor_lsp.View
---@param source integer
---@param mark? integer
---@param encoding string
---@return table
local function present_params(view, source, mark, encoding)
  local params = vim.deepcopy(view.params)
  if mark then
    local row, column, details =
      unpack(vim.api.nvim_buf_get_extmark_by_id(source, marks, mark, { details = true }))
    local line = vim.api.nvim_buf_get_lines(source, row, row + 1, false)[1] or ""
    params.position = { line = row, character = vim.str_utfindex(line, encoding, column, false) }
    -- Of an op that is gone, only its function is left to show.
    params.scope = details.invalid and params.scope and "function" or params.scope
  end
  return params
end

---@param view tensor_lsp.View
---@param source integer
---@param mark? integer
---@param shown integer The view's buffer.
local function follow(view, source, mark, shown)
  local edits = 0
  ---@type fun()?
  local cancel

  ---@param wanted integer The count of edits that this is for.
  local function refresh(wanted)
    if wanted ~= edits or not vim.api.nvim_buf_is_valid(shown) then
      return
    end
    if cancel then
      cancel()
    end
    local client = vim.api.nvim_buf_is_loaded(source) and server.client_of(source)
    if not client then
      return view.fail("the source has changed, and no server is attached to it")
    end
    local params = present_params(view, source, mark, client.offset_encoding)
    local _, id = client:request(view.method, params, function(failure, result)
      if wanted ~= edits or not vim.api.nvim_buf_is_valid(shown) then
        return
      elseif result then
        view.update(result, source)
      else
        view.fail(failure and failure.message or server.no_result)
      end
    end, source)
    cancel = function()
      if id and client.requests[id] then
        client:cancel_request(id)
      end
    end
  end

  ---@return boolean detach
  local function outdate()
    edits = edits + 1
    local wanted = edits
    vim.defer_fn(function()
      refresh(wanted)
    end, settle_ms)
    return not vim.api.nvim_buf_is_valid(shown)
  end

  local callbacks = { on_lines = outdate, on_reload = outdate }
  vim.api.nvim_buf_attach(source, false, callbacks)
  -- `:edit` detaches every listener, and a new server may know more than the last.
  vim.api.nvim_create_autocmd("LspAttach", {
    buffer = source,
    callback = function()
      vim.api.nvim_buf_attach(source, false, callbacks)
      return outdate()
    end,
  })
end

--- Opens a view with the answer to its request, and asks again after each edit.
---@param client vim.lsp.Client
---@param view tensor_lsp.View
function M.show(client, view)
  local source = vim.uri_to_bufnr(view.params.textDocument.uri)
  local position, tick = view.params.position, vim.b[source].changedtick
  local mark = position and mark_at(source, position, client.offset_encoding)
  server.request(client, view.method, view.params, function(result)
    if not vim.api.nvim_buf_is_loaded(source) or vim.b[source].changedtick ~= tick then
      server.notify("the buffer changed meanwhile. Try again.", vim.log.levels.WARN)
      return
    end
    local shown = view.open(result, source)
    if shown then
      follow(view, source, mark, shown)
    end
  end)
end

return M
