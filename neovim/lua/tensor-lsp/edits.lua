--- Applies the server's canonicalizations and fixes to the current buffer.
local server = require("tensor-lsp.server")

local M = {}

---@class tensor_lsp.Wanted
---@field kind string
---@field scopes? string[]
---@field otherwise string What to say if nothing changes.

---@param client vim.lsp.Client
---@param range lsp.Range
---@param wanted tensor_lsp.Wanted
local function apply_action(client, range, wanted)
  local buffer = vim.api.nvim_get_current_buf()
  local tick = vim.b[buffer].changedtick

  ---@param action? lsp.CodeAction
  local function apply(action)
    if not vim.api.nvim_buf_is_loaded(buffer) or vim.b[buffer].changedtick ~= tick then
      server.notify("the buffer changed meanwhile, so nothing was applied.", vim.log.levels.WARN)
      return
    end
    if action and action.edit then
      vim.lsp.util.apply_workspace_edit(action.edit, client.offset_encoding)
    end
    if vim.b[buffer].changedtick == tick then
      server.notify(wanted.otherwise)
    end
  end

  server.request(client, "textDocument/codeAction", {
    textDocument = vim.lsp.util.make_text_document_params(buffer),
    range = range,
    context = { diagnostics = {}, only = { wanted.kind } },
  }, function(actions)
    local action = vim.iter(actions or {}):find(function(offered)
      local scope = vim.tbl_get(offered, "data", "scope")
      return not wanted.scopes or vim.list_contains(wanted.scopes, scope)
    end)
    if action and not action.edit then
      server.request(client, "codeAction/resolve", action, apply)
    else
      apply(action)
    end
  end)
end

---@param client vim.lsp.Client
---@param range lsp.Range
---@param scope "op"|"selection"|"function"|"file"
function M.canonicalize(client, range, scope)
  apply_action(client, range, {
    kind = scope == "file" and "source.canonicalize" or "refactor.rewrite.canonicalize",
    -- To the server, a selection within one line points at an op.
    scopes = { scope, scope == "selection" and "op" or nil },
    otherwise = ("there is nothing to canonicalize in this %s."):format(scope),
  })
end

---@param client vim.lsp.Client
---@param range lsp.Range
function M.fix_all(client, range)
  apply_action(client, range, { kind = "source.fixAll", otherwise = "no finding has a safe fix." })
end

return M
