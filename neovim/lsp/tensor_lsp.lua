local server = require("tensor-lsp.server")

--- Makes a handler for a command of the server's code lenses and code actions.
---@param view "preview"|"explain"
---@return fun(command: lsp.Command, context: {client_id: integer, bufnr?: integer})
local function show_with(view)
  return function(command, context)
    local client = assert(vim.lsp.get_client_by_id(context.client_id))
    local source = vim.fn.bufnr(context.bufnr ~= 0 and context.bufnr or "%")
    require("tensor-lsp.views")[view](client, command.arguments[1], source)
  end
end

---@type vim.lsp.Config
return {
  cmd = server.spawn,
  filetypes = { "mlir" },
  root_dir = function(buffer, attach)
    if server.is_available() then
      attach(server.root_of(buffer))
    end
  end,
  on_init = require("tensor-lsp.edits").report_actions,
  init_options = { diagnostics = "push" },
  commands = {
    ["tensor-lsp.showPreview"] = show_with("preview"),
    ["tensor-lsp.showTrace"] = show_with("explain"),
    ["tensor-lsp.setSize"] = require("tensor-lsp.edits").set_size,
  },
}
