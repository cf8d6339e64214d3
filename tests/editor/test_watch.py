import time

from commands import ENDLESS


def test_a_worksheet_is_filled_at_each_save_and_never_over_a_newer_one(start, write, logic):
    sheet = write("$theorem t\nqed:: |- ( ph -> ph )\n", "t.mmp")
    command = start("prove", logic, "--worksheet", sheet, "--watch", *ENDLESS)
    command.wait_for_line("t: proved")
    assert "qed::id" in sheet.read_text()

    write("$theorem t\nqed:: |- ( ph ->\n", "t.mmp")
    assert command.stderr.readline().startswith("error: ")
    write("$theorem no\n1:: |- ( ph -> ph )\nqed:: |- F.\n", "t.mmp")
    time.sleep(0.5)
    write("$theorem u\nqed:: |- x = x\n", "t.mmp")
    command.wait_for_line("u: proved")
    assert sheet.read_text().startswith("$theorem u\nqed::equid")

    write(logic.read_text() + "new $a |- F. $.\n")
    write("$theorem no\nqed:: |- F.\n", "t.mmp")
    command.wait_for_line("no: proved")
    command.stop()
    assert sorted(path.name for path in sheet.parent.iterdir()) == ["db.mm", "t.mmp"]


def test_watching_needs_a_worksheet(cli, logic):
    assert "--watch needs --worksheet" in cli("prove", logic, "--watch").stderr
