-- Runs each test in a Neovim of its own, started with nothing but the plugin.
local here = vim.fs.dirname(vim.fs.abspath(arg[0]))
package.path = here .. "/?.lua;" .. package.path
local Editor = require("editor")

local failures = 0
local suites = { "features", "following", "passes", "setup", "sizes", "highlighting", "typing" }
for _, suite in ipairs(suites) do
  for name, test in vim.spairs(require(suite)) do
    local editor = Editor.new(here)
    local passed, failure = xpcall(test, debug.traceback, editor)
    io.write(passed and "ok   " or "FAIL ", name, "\n")
    if not passed then
      failures = failures + 1
      io.write(failure, "\n", select(2, pcall(editor.screen, editor)), "\n")
    end
    editor:close()
  end
end
os.exit(failures == 0 and 0 or 1)
