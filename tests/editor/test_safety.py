"""The language server never makes a text worse, and says what a proof rests on."""

import mmcore

OPEN = "lemma $p |- F. $= ? $.\n"
DUMMIES = "${\n  t $p |- { x | ps } = { x | ps } $= ? $.\n$}\n"


def ready(count=1):
    return lambda found: sum("proof is ready" in message for _, message in found) == count


def test_an_open_lemma_is_cited_only_with_the_option_and_is_named(serve, write, logic_text):
    database, sheet = write(logic_text + OPEN), write("$theorem t\nqed:: |- F.\n", "t.mmp")
    client = serve("--database", database, "--time", 0.5)
    uri = client.open(sheet)
    client.act(uri, "^qed", "Prove qed")
    assert client.messages == [
        "qed stays open: it would follow if open lemmas were allowed: `lemma`"
    ]

    client = serve("--database", database, "--time", 0.5, "--open-lemmas")
    uri = client.open(sheet)
    [(_, message)] = client.diagnostics(uri, ready())
    assert message == "a conditional proof is ready; it rests on open theorems: lemma"
    client.act(uri, "^qed", "Prove all")
    assert client.messages == ["t is conditional, rests on open theorems: lemma"]


def test_a_worksheet_does_not_replace_a_better_proof(serve, write, logic_text):
    text = logic_text + "t $p |- ( ph -> ph ) $= wph id $.\n"
    client = serve("--database", write(text))
    uri = client.open(write("$theorem t\n1::id |- ( ph -> ph )\nqed:1,1:syl\n", "t.mmp"))
    client.act(uri, "^qed", "Put the theorem into the database")
    assert "`t` keeps its complete proof" in client.messages[0] and list(client.texts) == [uri]


def test_a_new_theorem_credits_the_author_of_the_settings(serve, write, logic):
    client = serve("--database", logic, settings={"mmcore": {"author": "Ann"}})
    uri = client.open(write("$theorem t\nqed::id |- ( ph -> ph )\n", "t.mmp"))
    client.act(uri, "^qed", "Put the theorem into the database")
    assert "$( (Contributed by Ann, " in client.texts[logic.as_uri()]


def test_a_ready_proof_is_fitted_to_the_text_as_it_is_now(serve, write, logic_text):
    client = serve("--time", 5)
    uri = client.open(write(logic_text + DUMMIES))
    client.diagnostics(uri, ready(3))
    client.replace(uri, "ps } $= ? $.\n", "ps } $= ? $.\n  next $a |- A. y A. z y = z $.\n")
    client.diagnostics(uri, ready(3))
    client.act(uri, "^t $p |- { x | ps", "Insert the proof of t")
    use = "use $p |- A. x A. x x = x $= vx vx next $."
    assert not mmcore.Database(write(client.texts[uri] + use, "new.mm")).verify().errors


def test_included_files_are_followed(serve, write, logic_text):
    part = write(logic_text + "oops", "part.mm")
    root = write("$[ part.mm $]\nt $p |- ( ph -> ph ) $= ? $.\n", "root.mm")
    client = serve("--database", root, "--time", 5)
    sheet = client.open(write("$theorem u\nqed::id |- ( ph -> ph )\n", "u.mmp"))
    uri = client.open(root)
    assert client.diagnostics(sheet) and client.diagnostics(uri)
    part.write_text(logic_text)
    client.diagnostics(sheet, lambda found: not found)
    client.diagnostics(uri, ready())

    part.write_text(logic_text.replace("id $a", "same $a").replace(" id ", " same "))
    client.actions(uri, "^t $p")
    client.diagnostics(uri, ready())
    client.act(uri, "^t $p", "Insert the proof of t")
    assert "( same )" in client.texts[uri]


def test_a_cancelled_request_ends_its_search(serve, write, logic):
    client = serve("--database", logic, "--time", 3600)
    uri = client.open(write("$theorem no\n1:: |- ( ph -> ph )\nqed:: |- F.\n", "t.mmp"))
    number = client.start_action(uri, "^qed", "Prove all")
    client.wait_until(lambda: client.progress)
    client.notify("$/cancelRequest", id=number)
    client.wait_until(lambda: number in client.answers and client.progress[-1][1] == "end")
    assert client.answers[number]["error"]["code"] == -32800


def test_a_client_gets_only_the_edits_that_it_declared(serve, logic):
    edits = {"applyEdit": True, "workspaceEdit": {"documentChanges": True}}
    client = serve(capabilities={"workspace": edits})
    uri = client.open(logic)
    client.act(uri, "^chain $p", "Open chain as a worksheet")
    assert list(client.texts) == [uri] and "qed:" in logic.with_name("chain.mmp").read_text()

    client = serve("--time", 1, capabilities={})
    uri = client.open(logic)
    client.act(uri, "^rotate", "Prove all")
    assert "takes no edits" in client.messages[0] and client.texts[uri] == logic.read_text()
