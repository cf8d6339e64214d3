"""The language server, through its protocol."""

import re

import pytest

import mmcore

SHEET = """\
$( <MM> <PROOF_ASST> THEOREM=turn  LOC_AFTER=swap

* Turn a conjunction round, for $) and $( alike.

h1::turn.1     |- ( ph -> ( ps /\\ ch ) )
2::            |- ( ph -> ( ch /\\ ch ) )
3::            |- ( ph -> ( ps /\\ ps ) )
qed:2,3:both   |- ( ph -> ( ( ch /\\ ch ) /\\ ( ps /\\ ps ) ) )

$)
"""
ENDLESS = "$theorem no\n1:: |- ( ph -> ph )\nqed:: |- F.\n"


@pytest.fixture
def client(serve, logic):
    return serve("--database", logic, "--time", 3600)


def hints(count):
    return lambda found: [message for _, message in found].count("a proof is ready") == count


def verified(write, text):
    report = mmcore.Database(write(text, "checked.mm")).verify()
    assert report.errors == ()
    return report


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_each_fault_is_reported_at_its_own_text(client, write, newline):
    lines = [
        "$theorem t",
        "* 🙂ödel \f wrote \u2028 this",
        "1::id |- ( ph -> ps )",
        "2:: |- ( ph 🙂 ps )",
        "3::nosuch |- ph",
        "4:9:gen |- A. x ph",
        "5::vacuous |- ( ph -> A. x ph )",
        "6:1:2:3 |- ph",
        "qed::id |- ( A. x ph -> A. x ph )",
    ]
    uri = client.open(write(newline.join(lines), "t.mmp"))
    found = client.diagnostics(uri)
    assert [text for text, _ in found] == ["1::id", "🙂", "nosuch", "9", "vacuous", "6:1:2:3"]
    client.replace(uri, "🙂 ps )", "-> ps ) 🙂🙂")
    client.replace(uri, "A. x ph -> A. x ph )", "ph ->")
    assert {"1::id", "🙂🙂", ""} <= {text for text, _ in client.diagnostics(uri)}


def test_fixes_that_are_found_in_the_background_lead_to_a_theorem(client, write, logic, metamath):
    uri = client.open(write(SHEET, "turn.mmp"))
    client.diagnostics(uri, hints(2))
    client.act(uri, "^2::", "Insert the proof of 2")
    # The other proof outlives that edit, and its new steps get other names.
    assert hints(1)(client.diagnostics(uri))
    client.act(uri, "^3::", "Insert the proof of 3")
    assert client.diagnostics(uri) == []
    client.act(uri, "^qed", "Write the finished proof")
    assert "\n$= ( " in re.sub(" +", " ", client.texts[uri])

    client.act(uri, "^qed", "Put the theorem into the database")
    text = client.texts[logic.as_uri()]
    assert text.index("swap $p") < text.index("Turn a conjunction") < text.index("chain.1")
    assert "turn" not in verified(write, text).incomplete
    assert "?Error" not in metamath(write(text, "new.mm"), "verify proof turn")


def test_an_edit_outdates_only_the_proofs_that_it_touches(client, write):
    uri = client.open(write(SHEET, "turn.mmp"))
    client.diagnostics(uri, hints(2))
    client.replace(uri, "Turn a", "Now turn a")
    assert hints(2)(client.diagnostics(uri))
    client.replace(uri, "3::   ", "3:1:  ")
    assert {"Insert the proof of 2"} <= set(client.actions(uri, "^2::"))
    client.replace(uri, "turn.1     |- ( ph -> ( ps /\\ ch ) )", "turn.1 |- ( ph -> ps )")
    assert "Prove 2" in client.actions(uri, "^2::")


def test_a_search_shows_progress_leaves_the_server_free_and_can_be_cancelled(client, write):
    uri = client.open(write(ENDLESS, "no.mmp"))
    request = client.start_action(uri, "^qed", "Prove all")
    client.wait_until(lambda: client.progress)
    assert "F." in client.ask_at("hover", uri, "^F.")["contents"]["value"]
    [(token, _)] = client.progress
    client.notify("window/workDoneProgress/cancel", token=token)
    client.wait_for_answer(request)
    assert client.progress[-1] == (token, "end") and client.texts[uri] == ENDLESS


def test_a_step_is_proved_on_demand_and_a_missing_pair_is_added(client, write):
    text = "$theorem t\n1::vacuous |- ( ( ph /\\ ps ) -> A. x ( ph /\\ ps ) )\n"
    text += "qed:: |- A. x ( ( ph /\\ ps ) -> ps )\n"
    uri = client.open(write(text, "t.mmp"))
    client.wait_for_answer(
        client.send_request(
            "workspace/executeCommand",
            {"command": "mmcore.act", "arguments": [uri, "prove", "qed"]},
        )
    )
    assert ":gen" in client.texts[uri]
    client.act(uri, "1::vac^uous", "Add the missing $d")
    assert client.diagnostics(uri) == [] and client.texts[uri].count("$d") == 2


def test_completion_lists_the_lemmas_that_fit_the_step_and_those_that_it_names(client, write):
    uri = client.open(write(SHEET.replace("qed:2,3:both", "qed:2,3:id"), "turn.mmp"))
    items = client.ask_at("completion", uri, "qed:2,3:i^d")
    assert items[0]["label"] == "both" and "=> |- ( ph -> ( ps /\\ ch ) )" in items[0]["detail"]
    assert client.quote(uri, items[0]["textEdit"]["range"]) == "id"
    assert not {"gen", "left", "id"} & {item["label"] for item in items}
    assert client.ask_at("completion", uri, "|- ( ^ph") == []


def test_labels_and_symbols_lead_to_the_database(client, write, logic):
    uri = client.open(write(SHEET, "turn.mmp"))
    assert "both.1  |- ( ph -> ps )" in client.ask_at("hover", uri, "3:bo^th")["contents"]["value"]
    assert "stored proofs" in client.ask_at("hover", uri, "=sw^ap")["contents"]["value"]
    for marker, word, line in ("3:bo^th", "both", 32), ("ps ^/\\", "/\\", 2):
        [place] = client.ask_at("definition", uri, marker)
        assert (place["uri"], place["range"]["start"]["line"]) == (logic.as_uri(), line)
        assert client.quote(place["uri"], place["range"]) == word
    places = client.ask_at("references", uri, "3:bo^th", context={"includeDeclaration": False})
    assert [place["range"]["start"]["line"] for place in places] == [43]


def test_a_database_is_checked_proved_shortened_and_opened(serve, write, logic_text):
    extra = "long $p |- ( ( ph /\\ ps ) -> ( ph /\\ ps ) ) $=\n"
    extra += "  wph wps wa wps wph wa wph wps wa wph wps swap wps wph swap syl $.\n"
    extra += "free $p |- ( -. ph -> A. x -. ph ) $= wph wn vx vacuous $.\n"
    text = logic_text.replace("vx equid gen", "vx equid id") + extra
    client = serve("--time", 2)
    uri = client.open(write(text))
    assert len([each for each in client.diagnostics(uri, hints(2)) if "ready" not in each[1]]) == 2
    client.act(uri, "^reflexive", "Insert the proof of reflexive")
    client.replace(uri, "vx equid id", "vx equid gen")
    client.act(uri, "^free", "Add the missing $d")
    client.act(uri, "^rotate", "Prove all")
    client.act(uri, "^long", "Shorten long")
    assert verified(write, client.texts[uri]).incomplete == ()
    assert "swap syl" not in client.texts[uri]

    client.act(uri, "^chain $p", "Open chain as a worksheet")
    [(sheet, text)] = [each for each in client.texts.items() if each[0].endswith("chain.mmp")]
    assert re.search(r"^qed:3,4:syl +\|- \( ph -> th \)", text, re.M), sheet
    assert client.diagnostics(client.open(write(text, "chain.mmp"))) == []

    client.replace(uri, "Every class", "Évery class")
    assert [text for text, _ in client.diagnostics(uri)] in (["É"], [""])


def test_a_database_that_changes_on_disk_is_loaded_again(serve, write, logic, logic_text):
    client = serve(settings={"mmcore": {"database": str(logic)}})
    uri = client.open(write("$theorem t\nqed::new |- F.\n", "t.mmp"))
    assert [text for text, _ in client.diagnostics(uri)] == ["new"]
    write(logic_text + "new $a")
    client.diagnostics(uri, lambda found: found and "db.mm" in found[0][1])
    write(logic_text + "new $a |- F. $.")
    assert client.diagnostics(uri, lambda found: not found) == []


def test_an_included_file_is_checked_as_part_of_its_database(serve, write, logic):
    part = write("bad $p |- F. $= wph id $.\n", "part.mm")
    client = serve("--database", write(f"$[ {logic.name} $] $[ part.mm $]", "root.mm"))
    [(_, message)] = client.diagnostics(client.open(part))
    assert "is not the theorem" in message


def test_a_false_step_gets_a_counterexample(serve, write, databases):
    client = serve("--database", databases / "nf.mm")
    uri = client.open(
        write("$theorem new\n1:: |- ( ph -> ps )\nqed::id |- ( ph -> ph )\n", "t.mmp")
    )
    [(text, message)] = client.diagnostics(uri, bool)
    assert text == "1:: |- ( ph -> ps )" and "is false" in message


def test_malformed_messages_and_half_typed_text_do_no_harm(client, write):
    for body in b"{", b"[]", b"\xff\xfe", b'{"jsonrpc": "2.0", "method": "textDocument/didOpen"}':
        client.send_bytes(body)
    nowhere = {"line": 99, "character": 99}
    client.notify(
        "textDocument/didChange", textDocument={"uri": "x", "version": 1}, contentChanges=[]
    )
    assert client.ask("textDocument/hover", textDocument={"uri": "x"}, position=nowhere) is None
    uri = client.open(write("\ufeff", "t.mmp"))
    for end in range(1, len(SHEET), 3):
        client.replace(uri, client.texts[uri], "\ufeff" + SHEET[:end])
        client.diagnostics(uri)
        for method in "hover", "completion", "definition":
            client.ask(f"textDocument/{method}", textDocument={"uri": uri}, position=nowhere)
    client.replace(uri, client.texts[uri], "\ufeff" + SHEET)
    assert hints(2)(client.diagnostics(uri, hints(2)))
