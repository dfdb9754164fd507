--- The `:TensorLsp` command.
local edits = require("tensor-lsp.edits")
local server = require("tensor-lsp.server")
local views = require("tensor-lsp.views")

local M = {}

---@class tensor_lsp.Call
---@field client vim.lsp.Client
---@field buffer integer
---@field scope? string
---@field rest string What follows the scope.
---@field lines? [integer, integer] The command's range, if it has one.

---@class tensor_lsp.Subcommand
---@field scopes string[] The first is the default.
---@field run fun(call: tensor_lsp.Call)
---@field takes_rest? boolean
---@field works_detached? boolean

---@param call tensor_lsp.Call
---@return lsp.TextDocumentPositionParams
local function target_of(call)
  local params = vim.lsp.util.make_position_params(0, call.client.offset_encoding)
  if call.scope == "file" then
    params.position = nil
  end
  return params
end

---@param call tensor_lsp.Call
---@return lsp.Range
local function range_of(call)
  if not call.lines then
    return vim.lsp.util.make_range_params(0, call.client.offset_encoding).range
  end
  local first, last = unpack(call.lines)
  return {
    start = { line = first - 1, character = 0 },
    ["end"] = { line = last, character = 0 },
  }
end

---@type table<string, tensor_lsp.Subcommand>
local subcommands = {
  canonicalize = {
    scopes = { "function", "op", "file" },
    run = function(call)
      edits.apply(call.client, range_of(call), call.lines and "selection" or call.scope)
    end,
  },
  fix = {
    scopes = {},
    run = function(call)
      edits.apply(call.client, range_of(call), "fixes")
    end,
  },
  preview = {
    scopes = { "function", "file" },
    takes_rest = true,
    run = function(call)
      local pipeline = call.rest ~= "" and call.rest or nil
      local params = vim.tbl_extend("error", target_of(call), { pipeline = pipeline })
      views.preview(call.client, params, call.buffer)
    end,
  },
  explain = {
    scopes = { "op", "function", "file" },
    run = function(call)
      local scope = call.scope == "op" and "op" or "function"
      local params = vim.tbl_extend("error", target_of(call), { scope = scope })
      views.explain(call.client, params, call.buffer)
    end,
  },
  dataflow = {
    scopes = {},
    run = function(call)
      views.dataflow(call.client, target_of(call), call.buffer)
    end,
  },
  pass = {
    scopes = { "diff", "previous", "next" },
    run = function(call)
      if call.scope == "diff" then
        local params = vim.tbl_extend("error", target_of(call), { section = true })
        return views.preview(call.client, params, call.buffer)
      end
      local params = vim.tbl_extend("error", target_of(call), { direction = call.scope })
      server.request(call.client, "tensor-lsp/followOp", params, function(found)
        vim.lsp.util.show_document(found, call.client.offset_encoding, { focus = true })
        server.notify(found.message)
      end)
    end,
  },
  restart = { scopes = {}, works_detached = true, run = server.restart },
  log = {
    scopes = {},
    works_detached = true,
    run = function()
      vim.cmd.split(vim.fn.fnameescape(vim.lsp.log.get_filename()))
    end,
  },
}

---@return string[]
local function subcommand_names()
  return vim.fn.sort(vim.tbl_keys(subcommands))
end

---@param text string
---@return string word
---@return string rest
local function split_word(text)
  return text:match("^%s*(%S*)%s*(.-)%s*$")
end

---@param command {args: string, range: integer, line1: integer, line2: integer}
---@return string? failure
local function dispatch(command)
  local name, arguments = split_word(command.args)
  local subcommand = subcommands[name]
  if not subcommand then
    return ("%q is not one of %s."):format(name, table.concat(subcommand_names(), ", "))
  end
  local scope, rest = split_word(arguments)
  if not vim.list_contains(subcommand.scopes, scope) then
    scope, rest = subcommand.scopes[1], arguments
  end
  if rest ~= "" and not subcommand.takes_rest then
    return ("%s does not take %q. See :help :TensorLsp"):format(name, rest)
  end
  if command.range > 0 and name ~= "canonicalize" then
    return name .. " does not take a range."
  end
  local client = server.client_of(0)
  if not client and not subcommand.works_detached then
    return "no server is attached to this buffer. See :checkhealth tensor-lsp"
  end
  local lines = command.range > 0 and { command.line1, command.line2 } or nil
  local buffer = vim.api.nvim_get_current_buf()
  subcommand.run({ client = client, buffer = buffer, scope = scope, rest = rest, lines = lines })
end

---@param command {args: string, range: integer, line1: integer, line2: integer}
function M.run(command)
  local failure = dispatch(command)
  if failure then
    server.notify(failure, vim.log.levels.ERROR)
  end
end

--- The lead, with each pass that may follow its last comma, bracket or dashes.
---@param lead string
---@return string[]
local function pipelines_from(lead)
  local client = server.client_of(0)
  local params = { textDocument = vim.lsp.util.make_text_document_params(0) }
  local reply = client and client:request_sync("tensor-lsp/passes", params, 5000, 0)
  local head = lead:match("^.*[,(]") or lead:match("^%-*")
  return vim.tbl_map(function(pass)
    return head .. pass.name
  end, reply and reply.result or {})
end

---@param lead string
---@param line string
---@return string[]
function M.complete(lead, line)
  -- Modifiers and a range may come first, and the command's name may be cut short.
  local name, arguments = line:match("%f[%a]T%a*%s+(%S+)%s+(.*)$")
  local words = subcommand_names()
  if name then
    words = arguments == lead and vim.tbl_get(subcommands, name, "scopes") or {}
  end
  if name == "preview" then
    words = vim.list_extend(vim.list_slice(words), pipelines_from(lead))
  end
  return vim.tbl_filter(function(word)
    return vim.startswith(word, lead)
  end, words)
end

return M
