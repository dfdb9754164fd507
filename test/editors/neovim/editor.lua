-- A real Neovim in a scratch project. Tests type keys into it and read its screen.
local Editor = {}
Editor.__index = Editor

local patience_ms = (vim.env.TENSOR_LSP_PATIENCE or 180) * 1000

function Editor.new(here)
  local self = setmetatable({ home = vim.fn.tempname() }, Editor)
  self.plugin = vim.fs.normalize(here .. "/../../../neovim")
  self.project = self.home .. "/project"
  self.path = vim.fs.dirname(vim.env.TENSOR_LSP)
  vim.fn.mkdir(self.project .. "/.git", "p")
  for name in vim.fs.dir(here .. "/../workspace") do
    assert(vim.uv.fs_copyfile(here .. "/../workspace/" .. name, self.project .. "/" .. name))
  end
  return self
end

function Editor:write(name, text, permissions)
  local file = self.project .. "/" .. name
  vim.fn.writefile(vim.split(text, "\n"), file, "b")
  vim.fn.setfperm(file, permissions or "rw-r--r--")
end

function Editor:add_bytecode(name)
  local opt = { vim.env.MLIR_TOOLS .. "/mlir-opt", "--emit-bytecode", "model.mlir", "-o", name }
  assert(vim.system(opt, { cwd = self.project }):wait().code == 0)
end

function Editor:read(name)
  return vim.fn.readblob(self.project .. "/" .. name)
end

function Editor:exists(name)
  return vim.uv.fs_stat(self.project .. "/" .. name) ~= nil
end

-- Starts Neovim on a file. `config` is the user's Lua. Notifications are kept for `told`, as a
-- long one would stop at the hit-enter prompt.
function Editor:open(name, config)
  local env = { PATH = self.path }
  for _, kind in ipairs({ "CONFIG", "DATA", "STATE", "CACHE" }) do
    env["XDG_" .. kind .. "_HOME"] = self.home
  end
  self.channel = vim.fn.jobstart({
    vim.v.progpath, "--clean", "--embed", "--headless", "-n",
    "--cmd", "set columns=160 lines=50 cmdheight=8",
    "--cmd", ("lua vim.opt.runtimepath:prepend(%q)"):format(self.plugin),
    "--cmd", "lua Told = {}; vim.notify = function(text) table.insert(Told, text) end",
    "--cmd", "lua " .. (config or "do end"),
    name,
  }, { rpc = true, cwd = self.project, env = env })
  self:wait("start-up", function()
    return self:lua("return vim.v.vim_did_enter") == 1
  end)
end

function Editor:close()
  if self.channel then
    vim.fn.jobstop(self.channel)
    vim.fn.jobwait({ self.channel }, patience_ms)
  end
  vim.fn.delete(self.home, "rf")
end

function Editor:lua(code, ...)
  assert(not vim.rpcrequest(self.channel, "nvim_get_mode").blocking, "Neovim waits at a prompt")
  return vim.rpcrequest(self.channel, "nvim_exec_lua", code, { ... })
end

function Editor:type(keys)
  vim.rpcrequest(self.channel, "nvim_input", keys)
end

function Editor:screen()
  return self:lua([[
    vim.cmd.redraw()
    local rows = {}
    for row = 1, vim.o.lines do
      local cells = {}
      for column = 1, vim.o.columns do
        cells[column] = vim.fn.screenstring(row, column)
      end
      rows[row] = table.concat(cells):gsub("%s+$", "")
    end
    return table.concat(rows, "\n")
  ]])
end

function Editor:text()
  return self:lua([[return table.concat(vim.fn.getline(1, "$"), "\n") .. "\n"]])
end

function Editor.wait(_, what, condition)
  local deadline = vim.uv.hrtime() + patience_ms * 1e6
  while not condition() do
    assert(vim.uv.hrtime() < deadline, "gave up waiting for " .. what)
    vim.wait(50)
  end
end

function Editor:sees(pattern)
  self:wait(pattern .. " on the screen", function()
    return self:screen():find(pattern)
  end)
end

function Editor:told(pattern)
  self:wait("the message " .. pattern, function()
    return table.concat(self:lua("return Told"), "\n"):find(pattern)
  end)
end

function Editor:holds(text)
  self:wait("the buffer to be:\n" .. text, function()
    return self:text() == text
  end)
end

function Editor:stands_on(pattern)
  self:wait("the cursor on " .. pattern, function()
    return self:lua("return vim.fn.getline('.')"):find(pattern)
  end)
end

function Editor:finds(rule)
  self:wait(rule, function()
    return vim.iter(self:lua("return vim.diagnostic.get(0)")):any(function(diagnostic)
      return diagnostic.code == rule
    end)
  end)
end

-- Opens the model, with the cursor on the result of its cast.
function Editor:open_model(config)
  self:open("model.mlir", config)
  self:finds("foldable-cast")
  self:lua("vim.fn.search('%loose')")
end

return Editor
