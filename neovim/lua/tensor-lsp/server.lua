--- Finds the server and talks to it.
local M = { name = "tensor_lsp" }

M.advice = "Install tensor-lsp on PATH, or name it with vim.lsp.config: see :help tensor-lsp-setup"

---@param message string
---@param level? integer
function M.notify(message, level)
  vim.notify("tensor-lsp: " .. message, level)
end

--- Relative entries of PATH are left out, as they would name a file of the open repository.
---@return string?
local function find_on_path()
  for directory in vim.gsplit(vim.env.PATH or "", ":", { plain = true }) do
    local file = directory .. "/tensor-lsp"
    if vim.startswith(directory, "/") and vim.fn.executable(file) == 1 then
      return file
    end
  end
end

--- The program that will run, if there is one.
---@return string?
function M.program()
  local cmd = vim.lsp.config[M.name].cmd
  if type(cmd) == "table" then
    return vim.fn.executable(cmd[1]) == 1 and cmd[1] or nil
  end
  return find_on_path()
end

--- Whether a server can start. If not, the user is told once.
---@return boolean
function M.is_available()
  local cmd = vim.lsp.config[M.name].cmd
  if M.program() or (type(cmd) == "function" and cmd ~= M.spawn) then
    return true
  end
  vim.notify_once("tensor-lsp: no server was found. " .. M.advice, vim.log.levels.WARN)
  return false
end

---@param dispatchers vim.lsp.rpc.Dispatchers
---@return vim.lsp.rpc.PublicClient
function M.spawn(dispatchers)
  local program = assert(find_on_path(), M.advice)
  return vim.lsp.rpc.start({ program }, dispatchers)
end

---@param buffer integer
---@return string?
function M.root_of(buffer)
  return vim.fs.root(buffer, { ".git", ".tensor-lsp.json" })
end

--- Attaches a buffer, starting a server if its project has none.
---@param buffer integer
---@param options? vim.lsp.start.Opts
---@return vim.lsp.Client?
function M.start(buffer, options)
  if not M.is_available() then
    return nil
  end
  local config = vim.deepcopy(vim.lsp.config[M.name])
  config.root_dir = M.root_of(buffer)
  local id = vim.lsp.start(config, vim.tbl_extend("error", { bufnr = buffer }, options or {}))
  return id and vim.lsp.get_client_by_id(id)
end

--- Stops the servers, then attaches each MLIR buffer anew.
function M.restart()
  for _, client in ipairs(vim.lsp.get_clients({ name = M.name })) do
    client:stop(true)
  end
  vim.wait(2000, function()
    return #vim.lsp.get_clients({ name = M.name }) == 0
  end)
  for _, buffer in ipairs(vim.api.nvim_list_bufs()) do
    if vim.bo[buffer].filetype == "mlir" and vim.bo[buffer].buftype ~= "nofile" then
      M.start(buffer)
    end
  end
end

--- Sends a request. A failure goes to the user, and only a result to `on_result`.
---@param client vim.lsp.Client
---@param method string
---@param params table
---@param on_result fun(result: any)
function M.request(client, method, params, on_result)
  client:request(method, params, function(failure, result)
    if failure then
      M.notify(failure.message, vim.log.levels.ERROR)
    else
      on_result(result)
    end
  end)
end

return M
