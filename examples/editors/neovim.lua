-- For init.lua. It works from Neovim 0.7 on.
vim.api.nvim_create_autocmd({ "BufReadPost", "BufNewFile" }, {
  pattern = { "*.mm", "*.mmp", "*.mms" },
  callback = function(event)
    -- Neovim 0.7, which Debian 12 ships, has only the second function.
    local start = vim.lsp.start or vim.lsp.start_client
    vim.g.mmcore_client = vim.g.mmcore_client or start({
      name = "mmcore",
      cmd = { "mmcore", "lsp" },
      root_dir = vim.fn.getcwd(),
      init_options = { database = "set.mm" },
    })
    vim.lsp.buf_attach_client(event.buf, vim.g.mmcore_client)
    vim.keymap.set("n", "<F2>", function()
      vim.lsp.buf.code_action({ context = { only = { "quickfix" } }, only = { "quickfix" }, apply = true })
    end, { buffer = event.buf })
    vim.keymap.set("n", "<F3>", vim.lsp.buf.code_action, { buffer = event.buf })
  end,
})
