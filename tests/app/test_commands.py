import io
import json

from shopwalker.cli import main


def chat(monkeypatch, capsys, text, *flags):
    monkeypatch.setattr("sys.stdin", io.StringIO(text))
    assert main(["chat", *flags]) == 0
    return capsys.readouterr().out


def test_the_demo_shows_a_contradiction_and_a_cascade(capsys):
    assert main(["demo"]) == 0
    out = capsys.readouterr().out
    assert "Earlier you ruled out leather" in out
    assert "/ cascade" in out
    assert "didn't understand" not in out


def test_chat_shows_products_and_facts_and_the_rows_on_request(monkeypatch, capsys):
    assert "absent + exclude" not in chat(monkeypatch, capsys, "boots, no leather\n/quit\n/rows\n")
    out = chat(monkeypatch, capsys, "boots, no leather\n/rows\n")
    assert "Boots" in out
    assert "material leather (excluded)" in out
    assert "absent + exclude -> excluded" in out


def test_chat_prints_a_listings_escape_codes_as_text(monkeypatch, capsys, tmp_path):
    (tmp_path / "c.json").write_text(json.dumps([{"id": 1, "title": "\x1b[2J[bold]Boots"}]))
    out = chat(monkeypatch, capsys, "boots\n", "--catalog", str(tmp_path / "c.json"))
    assert ("\x1b" in out, "[bold]Boots" in out) == (False, True)


def test_index_says_what_it_read(capsys, tmp_path):
    (tmp_path / "c.csv").write_text("id,title,price\n1,Red Boots,5\n2,Hat,6\n2,Cap,7\n")
    assert main(["index", "--catalog", str(tmp_path / "c.csv"), "--json"]) == 0
    summary = json.loads(capsys.readouterr().out)
    assert (summary["products"], len(summary["files"][0]["skipped"])) == (2, 1)
    assert summary["facets"]["color"] == {"filled": 0.5, "values": 1}
    assert main(["index", "--catalog", str(tmp_path / "c.csv")]) == 0
    assert "Skipped rows" in capsys.readouterr().out


def test_a_bad_file_is_one_line_that_names_it(capsys):
    assert main(["chat", "--catalog", "absent.csv"]) == 2
    assert capsys.readouterr().err == "shopwalker chat: absent.csv: No such file or directory\n"
