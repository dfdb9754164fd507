--- Keeps a view in step with a place in its source buffer.
local landmark = require("tensor-lsp.landmark")
local server = require("tensor-lsp.server")

local M = {}

local settle_ms = 300
local marks = vim.api.nvim_create_namespace("tensor-lsp.follower")

---@class tensor_lsp.View
---@field method string
---@field params {textDocument: lsp.TextDocumentIdentifier, position?: lsp.Position, scope?: string}
---@field source integer
---@field needs_op? boolean Whether it cannot show the function of an op that is gone.
---@field open fun(result: any): integer? Gives the view's buffer.
---@field update fun(result: any, loss?: string)
---@field fail fun(reason: string)
---@field outdate? fun()

---@class tensor_lsp.Anchor
---@field mark? integer
---@field column? integer Within the text of the line.
---@field landmark? tensor_lsp.Landmark
---@field is_lost? boolean Whether the mark has stopped meaning anything.

--- Settles on the character nearest to a column, within the text of its line.
---@param anchor tensor_lsp.Anchor
---@param source integer
---@param lines string[]
---@param row integer From 0.
---@param column integer
---@return integer column
local function settle(anchor, source, lines, row, column)
  local line = lines[row + 1] or ""
  local indent = #line:match("^%s*")
  column = math.max(math.min(column, #line - 1), indent)
  local options = { id = anchor.mark, invalidate = true }
  anchor.mark = vim.api.nvim_buf_set_extmark(source, marks, row, column, options)
  anchor.column, anchor.is_lost = column - indent, false
  anchor.landmark = landmark.of(lines, row + 1)
  return column
end

---@param anchor tensor_lsp.Anchor
---@param source integer
---@param encoding string
---@return lsp.Position? position Of the line, or else of its function.
---@return string? loss What is gone.
local function locate(anchor, source, encoding)
  local lines = vim.api.nvim_buf_get_lines(source, 0, -1, false)
  local row, column, details =
    unpack(vim.api.nvim_buf_get_extmark_by_id(source, marks, anchor.mark, { details = true }))
  if anchor.is_lost or not row or details.invalid or not (lines[row + 1] or ""):find("%S") then
    local found, loss = landmark.seek(lines, anchor.landmark)
    if loss then
      anchor.is_lost = true
      return found and { line = found - 1, character = #lines[found]:match("^%s*") }, loss
    end
    row, column = found - 1, #lines[found]:match("^%s*") + anchor.column
  end
  column = settle(anchor, source, lines, row, column)
  return { line = row, character = vim.str_utfindex(lines[row + 1], encoding, column, false) }
end

---@param view tensor_lsp.View
---@param anchor tensor_lsp.Anchor Without a mark for a view of the file.
---@param shown integer The view's buffer.
local function follow(view, anchor, shown)
  local source = view.source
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
    local params, loss = vim.deepcopy(view.params), nil
    params.textDocument = vim.lsp.util.make_text_document_params(source)
    if anchor.mark then
      params.position, loss = locate(anchor, source, client.offset_encoding)
    end
    if loss and (view.needs_op or not params.position) then
      return view.fail(loss)
    end
    params.scope = loss and params.scope and "function" or params.scope
    local _, id = client:request(view.method, params, function(failure, result)
      if wanted ~= edits or not vim.api.nvim_buf_is_valid(shown) then
        return
      elseif result then
        view.update(result, loss)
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
    if view.outdate then
      view.outdate()
    end
    vim.defer_fn(function()
      refresh(wanted)
    end, settle_ms)
    return not vim.api.nvim_buf_is_valid(shown)
  end

  --- A mark keeps its row when the file is read anew.
  local function reload()
    anchor.is_lost = true
    return outdate()
  end

  local callbacks = { on_lines = outdate, on_reload = reload, on_detach = reload }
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
  local source = view.source
  local position, tick = view.params.position, vim.b[source].changedtick
  local anchor = {}
  if position then
    local lines = vim.api.nvim_buf_get_lines(source, 0, -1, false)
    local line = lines[position.line + 1] or ""
    local column = vim.str_byteindex(line, client.offset_encoding, position.character, false)
    settle(anchor, source, lines, position.line, column)
  end
  server.request(client, view.method, view.params, function(result)
    if not vim.api.nvim_buf_is_loaded(source) or vim.b[source].changedtick ~= tick then
      server.notify("the buffer changed meanwhile. Try again.", vim.log.levels.WARN)
      return
    end
    local shown = view.open(result)
    if shown then
      follow(view, anchor, shown)
    end
  end)
end

return M
