--- `:checkhealth tensor-lsp`
local server = require("tensor-lsp.server")

local M = {}

local function check_program()
  local program = server.program()
  if not program then
    vim.health.error("No server was found.", server.advice)
    return
  end
  local result = vim.system({ program, "--version" }, { text = true }):wait()
  if result.code == 0 then
    vim.health.ok(("%s: %s"):format(program, vim.trim(result.stdout)))
  else
    vim.health.error(("%s does not run: %s"):format(program, vim.trim(result.stderr)))
  end
end

local function check_clients()
  local clients = vim.lsp.get_clients({ name = server.name })
  for _, client in ipairs(clients) do
    local buffers = vim.tbl_count(client.attached_buffers)
    vim.health.ok(("Serving %d buffer(s) in %s"):format(buffers, client.root_dir or "no project"))
  end
  if #clients == 0 then
    vim.health.info("No server is running. One starts when an MLIR file opens.")
  end
  if #vim.lsp.get_clients({ name = "mlir_lsp_server" }) > 0 then
    vim.health.warn(
      "mlir-lsp-server is running too, so errors and hovers show twice.",
      "Call vim.lsp.enable('mlir_lsp_server', false)."
    )
  end
end

function M.check()
  vim.health.start("tensor-lsp")
  if vim.fn.has("nvim-0.11") == 0 then
    vim.health.error("Neovim 0.11 or later is needed.")
    return
  end
  check_program()
  check_clients()
  vim.health.info("Log: " .. vim.lsp.log.get_filename())
end

return M
