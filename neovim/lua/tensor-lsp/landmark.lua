--- Finds a line again once an edit has taken it: in the function of the same name, by its text or
--- else by its result's name.
local M = {}

--- Tells a line from the others: it is the one at `index` of `count` lines with this key.
---@class tensor_lsp.Clue
---@field key_of fun(line: string): string?
---@field key string
---@field index integer
---@field count integer

---@class tensor_lsp.Landmark
---@field in_function? tensor_lsp.Clue
---@field clues tensor_lsp.Clue[]

---@param line string
---@return string?
local function function_of(line)
  local op = (line:match('^%s*"?([%w_.]+)') or ""):match("[%w_]*$")
  if op == "func" or op == "named_sequence" then
    return line:match('^[^@]*@("[^"]*")')
      or line:match("@([%w_$.-]+)")
      or line:match('sym_name = ("[^"]*")')
  end
end

---@param line string
---@return string?
local function result_of(line)
  return line:match("^%s*(%%[%w_$.-]+)[%s,:][^=]*=")
end

---@param lines string[]
---@param key_of fun(line: string): string?
---@param key string
---@return integer[]
local function rows_with(lines, key_of, key)
  local rows = {}
  for row, line in ipairs(lines) do
    rows[#rows + 1] = key_of(line) == key and row or nil
  end
  return rows
end

---@param lines string[]
---@param row integer
---@param key_of fun(line: string): string?
---@return tensor_lsp.Clue?
local function clue_to(lines, row, key_of)
  local key = key_of(lines[row] or "")
  if key and key ~= "" then
    local rows = rows_with(lines, key_of, key)
    return { key_of = key_of, key = key, index = vim.fn.index(rows, row) + 1, count = #rows }
  end
end

--- If the number of namesakes has changed, nothing says which one is meant.
---@param lines string[]
---@param clue tensor_lsp.Clue
---@return integer?
local function follow(lines, clue)
  local rows = rows_with(lines, clue.key_of, clue.key)
  return #rows == clue.count and rows[clue.index] or nil
end

--- From `start` up to the next function.
---@param lines string[]
---@param start integer
---@return string[]
local function body_at(lines, start)
  local last = start
  while lines[last + 1] and not function_of(lines[last + 1]) do
    last = last + 1
  end
  return vim.list_slice(lines, start, last)
end

---@param lines string[]
---@param row integer From 1.
---@return tensor_lsp.Landmark
function M.of(lines, row)
  local start = row
  while start > 1 and not function_of(lines[start] or "") do
    start = start - 1
  end
  local body, clues = body_at(lines, start), {}
  for _, key_of in ipairs({ vim.trim, result_of, function_of }) do
    clues[#clues + 1] = clue_to(body, row - start + 1, key_of)
  end
  return { in_function = clue_to(lines, start, function_of), clues = clues }
end

---@param lines string[]
---@param landmark tensor_lsp.Landmark
---@return integer? row Of the line, or else of its function.
---@return string? loss What is gone.
function M.seek(lines, landmark)
  local start = not landmark.in_function and 1 or follow(lines, landmark.in_function)
  if not start then
    return nil, ("@%s is gone."):format(landmark.in_function.key)
  end
  local body = body_at(lines, start)
  for _, clue in ipairs(landmark.clues) do
    local row = follow(body, clue)
    if row then
      return start + row - 1
    end
  end
  return landmark.in_function and start, "The chosen op is gone."
end

return M
