--- Windows that show the server's previews, traces and dataflow. `q` closes them.
local follower = require("tensor-lsp.follower")
local server = require("tensor-lsp.server")

local M = {}

local highlights = vim.api.nvim_create_namespace("tensor-lsp.views")

---@param text string
---@return string[]
function M.lines_of(text)
  return vim.split((text:gsub("\r?\n$", "")), "\r?\n")
end

---@param buffer integer
---@param lines string[]
function M.fill(buffer, lines)
  vim.bo[buffer].modifiable = true
  vim.api.nvim_buf_set_lines(buffer, 0, -1, false, lines)
  vim.bo[buffer].modifiable = false
end

---@param buffer integer
---@param name string
local function rename(buffer, name)
  vim.api.nvim_buf_set_name(buffer, ("tensor-lsp://%d/%s"):format(buffer, name))
end

--- Opens a read-only buffer with the Ex command `open`.
---@param open string
---@param view {name: string, filetype: string, close: string}
---@return integer
local function open_scratch(open, view)
  local buffer = vim.api.nvim_create_buf(false, true)
  rename(buffer, view.name)
  vim.bo[buffer].bufhidden = "wipe"
  vim.cmd(("%s sbuffer %d"):format(open, buffer))
  vim.bo[buffer].filetype = view.filetype
  vim.keymap.set("n", "q", ("<Cmd>%s<CR>"):format(view.close), { buffer = buffer, nowait = true })
  return buffer
end

--- The length of the start that two lines share.
---@param old string
---@param new string
---@return integer
local function shared_start(old, new)
  local length = 0
  while length < #new and old:byte(length + 1) == new:byte(length + 1) do
    length = length + 1
  end
  return length
end

--- A diff does not wrap, so the cursor brings the changed part of a long line into view.
---@param before string[]
---@param after string[]
local function go_to_first_change(before, after)
  for row, line in ipairs(after) do
    if line ~= before[row] then
      local column = shared_start(before[row] or "", line)
      local width = vim.api.nvim_win_get_width(0)
      local scroll = column > width * 3 / 4 and column - math.floor(width / 2) or 0
      for _, window in ipairs(vim.api.nvim_tabpage_list_wins(0)) do
        vim.api.nvim_win_call(window, function()
          vim.fn.winrestview({ lnum = row, col = column, leftcol = scroll })
        end)
      end
      return
    end
  end
end

--- In a unified diff, marks what differs in a line that takes the place of the one above it.
---@param buffer integer
---@param lines string[]
local function mark_changes(buffer, lines)
  vim.api.nvim_buf_clear_namespace(buffer, highlights, 0, -1)
  for row = 2, #lines do
    local old, new = lines[row - 1]:match("^%-(.*)"), lines[row]:match("^%+(.*)")
    if old and new then
      local first = shared_start(old, new)
      local tail = shared_start(old:sub(first + 1):reverse(), new:sub(first + 1):reverse())
      for each = row - 1, row do
        local mark = { end_col = #lines[each] - tail, hl_group = "DiffText" }
        vim.api.nvim_buf_set_extmark(buffer, highlights, each - 1, first + 1, mark)
      end
    end
  end
end

---@param client vim.lsp.Client
---@param params {textDocument: lsp.TextDocumentIdentifier, position?: lsp.Position}
---@param source integer
function M.preview(client, params, source)
  local left, right
  local notes = 0

  local function fill_sides(before, after)
    if vim.api.nvim_buf_is_valid(left) then
      M.fill(left, before)
    end
    M.fill(right, after)
  end

  local function show_notes(preview)
    if #preview.notes > notes then
      server.notify(table.concat(preview.notes, "\n"), vim.log.levels.WARN)
    end
    notes = #preview.notes
  end

  local function update(preview)
    local before = type(preview.before) == "string" and M.lines_of(preview.before)
      or vim.api.nvim_buf_get_lines(source, 0, -1, false)
    local after = M.lines_of(preview.text)
    rename(right, preview.title)
    fill_sides(before, after)
    show_notes(preview)
    return before, after
  end

  follower.show(client, {
    method = "tensor-lsp/preview",
    params = params,
    source = source,
    update = update,
    open = function(preview)
      if preview.diff == "" then
        server.notify(("nothing changes under %s."):format(preview.title))
        return show_notes(preview)
      end
      local side = { name = "before", filetype = "mlir", close = "tabclose" }
      left, right = open_scratch("tab", side), open_scratch("vertical rightbelow", side)
      local before, after = update(preview)
      vim.cmd("windo diffthis")
      go_to_first_change(before, after)
      return right
    end,
    fail = function(reason)
      local lines = M.lines_of("// " .. reason)
      fill_sides(lines, lines)
    end,
  })
end

--- A view below the source. <CR> goes to the place that a line is about.
---@param client vim.lsp.Client
---@param view {name: string, filetype: string, method: string, params: table, source: integer}
---@param render fun(result: table, loss?: string): tensor_lsp.Outline
local function show_below(client, view, render)
  local buffer, places, is_fresh

  local function update(result, loss)
    local outline = render(result, loss)
    places, is_fresh = outline.places, true
    M.fill(buffer, outline.lines)
    mark_changes(buffer, outline.lines)
  end

  local function jump()
    local place, window = places[vim.fn.line(".")], vim.fn.bufwinid(view.source)
    if not place then
      return
    elseif window == -1 then
      return server.notify("no window of this tab shows the source.")
    elseif not is_fresh then
      return server.notify("the view is catching up with an edit. Try again.")
    end
    vim.api.nvim_set_current_win(window)
    local line = vim.fn.getline(place.line + 1)
    local column = vim.str_byteindex(line, client.offset_encoding, place.character, false)
    vim.cmd("normal! m'")
    vim.api.nvim_win_set_cursor(window, { place.line + 1, column })
    vim.cmd("normal! zv")
  end

  follower.show(client, {
    method = view.method,
    params = view.params,
    source = view.source,
    needs_op = not view.params.scope,
    update = update,
    outdate = function()
      is_fresh = false
    end,
    open = function(result)
      buffer = open_scratch("rightbelow", vim.tbl_extend("keep", view, { close = "quit" }))
      vim.keymap.set("n", "<CR>", jump, { buffer = buffer })
      update(result)
      return buffer
    end,
    fail = function(reason)
      places = {}
      M.fill(buffer, M.lines_of(reason))
    end,
  })
end

---@param client vim.lsp.Client
---@param params {textDocument: lsp.TextDocumentIdentifier, position?: lsp.Position, scope: string}
---@param source integer
function M.explain(client, params, source)
  local view = { name = "trace", filetype = "diff", method = "tensor-lsp/explain", params = params }
  view.source = source
  show_below(client, view, function(trace, loss)
    local lines, places, place = M.lines_of(trace.text), {}, nil
    if loss and params.scope ~= "function" then
      table.insert(lines, 1, loss)
    end
    for row, line in ipairs(lines) do
      local number = line:match("^Step .*%(line (%d+)%)$") or line:match("^Line (%d+):")
      place = number and { line = tonumber(number) - 1, character = 0 } or place
      places[row] = place
    end
    return { lines = lines, places = places }
  end)
end

---@param client vim.lsp.Client
---@param params lsp.TextDocumentPositionParams
---@param source integer
function M.dataflow(client, params, source)
  local method = "tensor-lsp/dataflow"
  local view = { name = "dataflow", filetype = "mlir", method = method, params = params }
  view.source = source
  show_below(client, view, require("tensor-lsp.outline").of)
end

return M
