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

--- Names each compiler once, whichever buffers share it.
---@param client vim.lsp.Client
local function check_compilers(client)
  local told = {}
  for buffer in pairs(client.attached_buffers) do
    local params = { textDocument = { uri = vim.uri_from_bufnr(buffer) } }
    local answer = client:request_sync("tensor-lsp/compiler", params, 5000, buffer)
    local compiler = answer and answer.result
    local command = compiler and table.concat(compiler.command, " ")
    if command and not told[command] then
      told[command] = true
      if command == "" then
        vim.health.info("No compiler is set, so MLIR 22.1 judges the files.")
      elseif type(compiler.problem) == "string" then
        vim.health.warn(("Compiler %s is not in use: %s"):format(command, compiler.problem))
      else
        vim.health.ok("Compiler: " .. command)
      end
    end
  end
end

local function check_clients()
  local clients = vim.lsp.get_clients({ name = server.name })
  for _, client in ipairs(clients) do
    local buffers = vim.tbl_count(client.attached_buffers)
    vim.health.ok(("Serving %d buffer(s) in %s"):format(buffers, client.root_dir or "no project"))
    check_compilers(client)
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
