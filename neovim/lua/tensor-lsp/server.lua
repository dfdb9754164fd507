--- Finds the server and talks to it.
local M = { name = "tensor_lsp" }

M.advice = "Install tensor-lsp on PATH, or name it with vim.lsp.config: see :help tensor-lsp-setup"
M.no_result = "there is no op at the cursor."

local max_revivals, revival_minutes = 3, 10
--- When each server has died since the user's last restart, by its client's id.
---@type table<integer, integer>
local deaths = {}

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

--- By its name: for a buffer of bytecode, Neovim would start at the current directory.
---@param buffer integer
---@return string?
function M.root_of(buffer)
  local name = vim.api.nvim_buf_get_name(buffer)
  local markers = vim.lsp.config[M.name].root_markers or { ".git", ".tensor-lsp.json" }
  return vim.fs.root(name ~= "" and name or buffer, markers)
end

---@param buffer integer
---@return vim.lsp.Client?
function M.client_of(buffer)
  return vim.lsp.get_clients({ name = M.name, bufnr = buffer })[1]
end

---@return boolean
function M.is_enabled()
  return not vim.lsp.is_enabled or vim.lsp.is_enabled(M.name)
end

--- Starts a server as `vim.lsp.enable` would, unless the buffer's project has one.
---@param buffer integer
---@param attach boolean
---@return vim.lsp.Client? client Only if the user's `root_dir` answers at once.
function M.start(buffer, attach)
  if not M.is_enabled() or not M.is_available() then
    return nil
  end
  local config, id = vim.deepcopy(vim.lsp.config[M.name]), nil
  local function start_in(root)
    config.root_dir = root
    local options = { bufnr = buffer, attach = attach, reuse_client = config.reuse_client }
    id = vim.lsp.start(config, options)
  end
  if vim.b[buffer].tensor_lsp_root then
    start_in(vim.b[buffer].tensor_lsp_root)
  elseif type(config.root_dir) == "function" then
    config.root_dir(buffer, start_in)
  else
    start_in(config.root_dir)
  end
  return id and vim.lsp.get_client_by_id(id)
end

--- Stops the servers, then attaches each MLIR buffer anew.
function M.restart()
  if not M.is_enabled() then
    M.notify("the server is turned off. See :help tensor-lsp-disable", vim.log.levels.WARN)
    return
  end
  deaths = {}
  for _, client in ipairs(vim.lsp.get_clients({ name = M.name })) do
    client:stop(true)
  end
  vim.wait(2000, function()
    return #vim.lsp.get_clients({ name = M.name }) == 0
  end)
  for _, buffer in ipairs(vim.api.nvim_list_bufs()) do
    if vim.bo[buffer].filetype == "mlir" and vim.bo[buffer].buftype ~= "nofile" then
      M.start(buffer, true)
    end
  end
end

--- Starts a server in the place of one that nobody told to stop.
---@param client vim.lsp.Client A client that is leaving a buffer.
---@param buffer integer
function M.revive(client, buffer)
  if not client.rpc.is_closing() or client._is_stopping then
    return
  end
  local now, is_news = os.time(), not deaths[client.id]
  deaths[client.id] = now
  local recent = #vim.tbl_filter(function(time)
    return now - time < revival_minutes * 60
  end, deaths)
  if recent <= max_revivals then
    vim.schedule(function()
      if vim.api.nvim_buf_is_loaded(buffer) and M.is_enabled() then
        vim.lsp.start(client.config, { bufnr = buffer })
      end
    end)
  elseif is_news then
    local text = "the server stopped %d times in %d minutes, and now waits for :TensorLsp restart"
    M.notify(text:format(recent, revival_minutes), vim.log.levels.ERROR)
  end
end

--- Sends a request. A failure goes to the user, and only a result to `on_result`.
---@param client vim.lsp.Client
---@param method string
---@param params table
---@param on_result fun(result: any)
function M.request(client, method, params, on_result)
  client:request(method, params, function(failure, result)
    if failure or not result then
      M.notify(failure and failure.message or M.no_result, vim.log.levels.ERROR)
    else
      on_result(result)
    end
  end)
end

return M
