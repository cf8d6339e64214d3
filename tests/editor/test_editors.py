"""Real editors, with the settings that the docs give."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

SETTINGS = Path(__file__).parents[2] / "examples" / "editors"
SHEET = "$theorem turn\nh1::turn.1 |- ( ph -> ( ps /\\ ch ) )\nqed:: |- ( ph -> ( ch /\\ ps ) )\n"
NEOVIM = """
local function wait(holds) assert(vim.wait(100000, holds, 20), debug.getinfo(2).currentline) end
local function has(buffer, text)
  return table.concat(vim.api.nvim_buf_get_lines(buffer, 0, -1, true)):find(text, 1, true)
end
local wanted
vim.ui.select = function(items, options, choose)
  for _, item in ipairs(items) do
    if options.format_item(item):find(wanted, 1, true) then return choose(item) end
  end
end
local function press(key, title)
  wanted = title
  vim.api.nvim_feedkeys(vim.api.nvim_replace_termcodes("G" .. key, true, false, true), "x", false)
end
local is_fine, fault = pcall(function()
  vim.cmd("edit turn.mmp")
  wait(function() return #vim.diagnostic.get(0, { severity = "HINT" }) == 1 end)
  press("<F2>", "Insert the proof")
  wait(function() return not has(0, "qed::") and #vim.diagnostic.get(0) == 0 end)
  press("<F3>", "Put the theorem")
  wait(function() return vim.fn.bufnr("set.mm") > 0 and has(vim.fn.bufnr("set.mm"), "turn $p") end)
  vim.cmd("wall")
end)
print(fault or "")
vim.cmd(is_fine and "qall!" or "cquit")
"""


@pytest.fixture
def environment(tmp_path, write, logic_text):
    """A home of its own, and `mmcore` on the path, beside a database and a worksheet."""
    write(logic_text, "set.mm")
    write(SHEET, "turn.mmp")
    write(f'#!/bin/sh\nexec "{sys.executable}" -m mmcore "$@"\n', "mmcore").chmod(0o755)
    kept = {name: value for name, value in os.environ.items() if not name.startswith("XDG_")}
    return kept | {"HOME": str(tmp_path), "PATH": f"{tmp_path}:{os.environ['PATH']}"}


def test_neovim_applies_the_fix_and_saves_a_theorem(needed, environment, write, tmp_path, metamath):
    script = write(NEOVIM, "script.lua")
    command = [
        needed("nvim"),
        "--headless",
        "-u",
        SETTINGS / "neovim.lua",
        "-c",
        f"luafile {script}",
    ]
    done = subprocess.run(command, cwd=tmp_path, env=environment, input=b"", capture_output=True)
    assert done.returncode == 0, done.stderr
    said = metamath(tmp_path / "set.mm", "verify proof turn")
    assert "\nturn" in said and "?Error" not in said and "not proved" not in said
