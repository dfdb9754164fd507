--- Inlay hints and code lenses, which Neovim leaves off by default.
local M = {}

---@param buffer integer
local function enable_code_lenses(buffer)
  if vim.lsp.codelens.enable then
    -- Not until Neovim has set the client up, or it asks twice, and the second answer leaves the
    -- lenses that it was resolving blank.
    vim.defer_fn(function()
      if vim.api.nvim_buf_is_valid(buffer) then
        vim.lsp.codelens.enable(true, { bufnr = buffer })
      end
    end, 0)
    return
  end
  -- Neovim 0.11 does not refresh them by itself.
  vim.api.nvim_create_autocmd("DiagnosticChanged", {
    group = vim.api.nvim_create_augroup("tensor-lsp.lenses." .. buffer, {}),
    buffer = buffer,
    callback = function()
      vim.lsp.codelens.refresh({ bufnr = buffer })
    end,
  })
end

---@param buffer integer
function M.enable(buffer)
  ---@type {inlay_hints?: boolean, code_lenses?: boolean}
  local options = vim.g.tensor_lsp or {}
  if options.inlay_hints ~= false then
    vim.lsp.inlay_hint.enable(true, { bufnr = buffer })
  end
  if options.code_lenses ~= false then
    enable_code_lenses(buffer)
  end
end

return M
