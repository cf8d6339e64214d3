"""Workspace symbols, which are the entries of `Database.find`."""


def test_a_query_finds_lemmas_in_the_database_of_a_worksheet(serve, logic, write):
    client = serve("--database", logic)
    client.open(write("$theorem t\nqed::id |- ( ph -> ph )\n", "t.mmp"))
    [first, *_] = client.ask("workspace/symbol", query="_ /\\ _ -> _ /\\ _")
    assert (first["name"], first["containerName"]) == ("swap", "ph /\\ ps -> ps /\\ ph")
    start = first["location"]["range"]["start"]
    assert first["location"]["uri"] == logic.as_uri()
    assert logic.read_text().splitlines()[start["line"]][start["character"] :].startswith("swap ")
    assert client.ask("workspace/symbol", query="_ /\\ ") == []
    assert client.ask("workspace/symbol", query="") == []
