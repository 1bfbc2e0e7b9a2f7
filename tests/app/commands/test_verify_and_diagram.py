"""The commands as docs/diagrams.md and docs/conformance.md use them."""

import json
import re
import sys
from pathlib import Path

import pytest

from shopwalker import Agent, Config, Engine
from shopwalker.cli import main
from shopwalker.fst import TABLES, load_tables, verifier
from shopwalker.fst.conformance import LawBroken, check_agent, check_log
from shopwalker.fst.worlds import QUICK
from shopwalker.state import Bind, OverrideReset

PAGE = (Path(__file__).parents[3] / "docs/diagrams.md").read_text("utf-8")
BICYCLES = '[attributes.frame]\n[attributes.wheel]\n[dependencies]\nframe = ["wheel"]\n'
WAIVING = "--config shop.toml --waive override-retracts-hard"


def fences(language):
    return re.findall(f"```{language}\n(.*?)```", PAGE, re.DOTALL)


def line(start):
    return re.search(f"^shopwalker ({start}[^>\n]*)", PAGE, re.MULTILINE)[1]


@pytest.fixture
def shopwalker(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", sys.path.copy())
    monkeypatch.delitem(sys.modules, "shop_laws", raising=False)
    # One world shows all that the commands do. The verifier's own tests search the rest.
    monkeypatch.setattr(verifier, "QUICK", QUICK[:1])
    monkeypatch.setattr(verifier.scenes, "QUICK", ())
    Path("bicycles.toml").write_text(BICYCLES)

    def run(line, status=0):
        assert main(line.split()) == status
        printed = capsys.readouterr()
        return printed.err if status == 2 else printed.out

    return run


def edit(file, old, new):
    assert old in Path(file).read_text()
    Path(file).write_text(Path(file).read_text().replace(old, new))


@pytest.fixture
def changed(shopwalker):
    before = shopwalker("diagram --machine fact --format table")
    old, new = (line[1:] for line in fences("diff")[0].splitlines())
    Path("before.md").write_text(before)
    Path("rules.md").write_text(before.replace(old, new))
    Path("shop.toml").write_text('tables = "rules.md"')
    Path("shop_laws.py").write_text(fences("python")[0])


def test_the_changed_rule_breaks_its_law_and_saves_the_conversation(shopwalker, changed):
    report = shopwalker("verify --quick --config shop.toml --save log.json", 1)
    assert fences("text")[0] in report
    assert report.endswith("FAILED\n")
    with pytest.raises(LawBroken, match="override-retracts-hard"):
        check_log("log.json", load_tables("rules.md"))
    assert "[turn 2]" in shopwalker("diagram --trace log.json --machine fact")


def test_with_that_law_waived_it_verifies_and_the_difference_is_shown(shopwalker, changed):
    report = shopwalker(f"verify --quick {WAIVING} --against before.md")
    here, there = report.split("Its last act here:")[1].split("And under before.md:")
    assert "leaves: color 'red' hard" in here
    assert "leaves: color 'red' retracted" in there
    assert fences("text")[1] in report
    assert "\nOK: " in report
    assert "[now] override reset" in shopwalker(line("diagram --config"))


def test_strict_fails_on_an_unchecked_row_until_a_law_holds_it(shopwalker, changed):
    assert "UNCHECKED" not in shopwalker(line("verify --quick --strict"))
    edit("rules.md", "| hard | | a req", "| excluded | unwanted | a req")
    [row] = json.loads(shopwalker(f"verify --quick --strict --json {WAIVING}", 1))["unchecked"]
    assert (row["to"], "retracted" in row["also_passes"]) == ("excluded", True)
    assert "BROKEN override-keeps-hard" in shopwalker(line("verify --quick --strict"), 1)


def words(page):
    return " ".join(re.sub("<[^>]+>", " ", page.split("<body>")[1]).split())


def test_the_review_page_stands_alone_and_tells_the_change(shopwalker, changed):
    edit("rules.md", "a requirement outlasts", "<script>x</script> outlasts")
    page = shopwalker(line("diagram --format html"))
    assert not re.search("<script|<link|src=|href=", page)
    assert page.count("<svg") == 8
    for part in (
        "The shopper requires the color red.",
        "a volunteered demand is withdrawn &lt;script&gt;x&lt;/script&gt; outlasts an override",
        "When the shopper says &quot;ignore my earlier preference&quot;, the color red now ends as hard",
        "the reply, in the demo shop",
        "override-retracts-hard waived",
        "override-keeps-hard holds",
        "bind-wants holds",
    ):
        assert part in words(page)


def test_the_review_page_gives_each_broken_law_and_each_changed_attribute(shopwalker, changed):
    edit("rules.md", "| hard | lift | hard |", "| hard | lift | soft |")
    shopwalker("diagram --format html --config shop.toml --schema bicycles.toml --machine fact --out deep")
    page = words(Path("deep/review.html").read_text("utf-8"))
    for part in (
        "The check fails",
        "override-retracts-hard broken",
        "lift-ends-a-ban broken",
        "forgets wheel",
    ):
        assert part in page


def test_the_changed_rule_holds_for_the_agent(changed):
    agent = Agent(None, "shop.toml")
    agent.reset("s", {})
    agent.session("s").apply([Bind("color", "red")])
    agent.session("s").apply([OverrideReset()])
    assert agent.session("s").snapshot()["facts"][0]["status"] == "hard"


@pytest.mark.parametrize("command", ["verify", "diagram", "demo"])
def test_a_broken_table_is_refused_with_the_cell_named(shopwalker, changed, command):
    edit("rules.md", "| hard | | a req", "| firm | | a req")
    assert "cell hard + override reset: 'firm' is no state" in shopwalker(f"{command} --config shop.toml", 2)


def test_an_edit_to_the_dependencies_table_is_refused_unless_the_schema_agrees(shopwalker):
    Path("rules.md").write_text(shopwalker("diagram --format table --schema bicycles.toml"))
    Path("shop.toml").write_text('tables = "rules.md"\nschema = "bicycles.toml"')
    assert load_tables("rules.md") == TABLES
    edit("rules.md", "| frame | single | wheel |", "| frame | single | |")
    assert "differs from the schema in frame, and a tables file cannot" in shopwalker(
        "verify --config shop.toml", 2
    )
    edit("bicycles.toml", 'frame = ["wheel"]', "")
    shopwalker("diagram --config shop.toml")


def test_against_covers_the_schema(shopwalker):
    Path("before.md").write_text(shopwalker("diagram --format table --schema bicycles.toml"))
    Path("old.toml").write_text('schema = "bicycles.toml"')
    Path("flat.toml").write_text(BICYCLES.split("[dependencies]")[0])
    for former in ("before.md", "bicycles.toml", "old.toml"):
        table = shopwalker(f"diagram --format table --schema flat.toml --against {former}")
        assert table.endswith("| was | frame | single | wheel |\n| now | frame | single |  |\n")
    report = shopwalker("verify --quick --schema flat.toml --against before.md")
    assert "Attributes that differ from before.md: frame\n" in report
    assert "1. Bind('frame', 'A'), Bind('wheel', 'A'), EndOfMessage()\n  2. Bind('frame', 'B')" in report
    assert "No attribute differs" in shopwalker(
        "diagram --format table --config old.toml --against before.md"
    )


def test_a_users_law_is_checked_on_their_schema(shopwalker):
    Path("shop_laws.py").write_text(
        "from shopwalker.fst.laws import law\n"
        "@law()\n"
        "def wheels_stay(move):\n"
        "    return move.after.wanted('wheel') or not move.before.wanted('wheel')\n"
    )
    report = json.loads(
        shopwalker("verify --quick --json --schema bicycles.toml --law shop_laws:wheels_stay", 1)
    )
    assert list(report["counterexample"]["laws"]) == ["wheels-stay"]
    assert report["counterexample"]["dependencies"] == {"frame": ["wheel"]}
    assert "is no law" in shopwalker("verify --law shop_laws:law", 2)
    assert "No module named 'missing'" in shopwalker("verify --law missing:law", 2)


def test_verify_prints_a_table_of_an_agents_laws(shopwalker):
    Path("noisy_agent.py").write_text(
        "from shopwalker.evaluation.starter import Starter\n"
        "def Noisy(path):\n"
        "    print('loading')\n"
        "    return Starter(path)\n"
    )
    report = shopwalker("verify --agent noisy_agent:Noisy --agent leaders", 1)
    assert re.search(r"\nremembers-wishes +broken +holds", report)
    assert "noisy_agent:Noisy breaks ruled-out-does-not-lead: " in report
    waivers = "--waive remembers-wishes --waive ruled-out-does-not-lead --waive finds-described-product"
    found = json.loads(shopwalker(f"verify --agent noisy_agent:Noisy --json {waivers}"))
    assert found["agents"]["noisy_agent:Noisy"]["laws"]["remembers-wishes"] == "waived"
    assert "cannot load the agent missing:Agent" in shopwalker("verify --agent missing:Agent", 2)


def test_diagram_prints_them_all_and_draws_a_users_schema(shopwalker):
    assert shopwalker("diagram").count("```mermaid\nflowchart") == 8
    assert "| frame | single | wheel |" in shopwalker("diagram --format table --schema bicycles.toml")


def test_diagram_writes_a_file_for_each(shopwalker):
    shopwalker("diagram --format dot --out deep/down")
    assert sorted(file.name for file in Path("deep/down").iterdir()) == [
        "dependencies.dot", "fact.dot", "need.dot", "overview.dot", "phase.dot", "product.dot",
        "question.dot", "slot.dot",
    ]  # fmt: skip
    shopwalker("diagram --format png --machine slot")
    assert Path("diagrams/slot.png").read_bytes().startswith(b"\x89PNG")


def test_svg_without_its_extra_names_the_install_command(shopwalker, monkeypatch):
    monkeypatch.setitem(sys.modules, "pygraphviz", None)
    assert 'pip install ".[diagrams]"' in shopwalker("diagram --format svg", 2)


@pytest.mark.parametrize("objective", ["benchmark", "storefront"])
def test_our_own_agent_keeps_the_contract(objective):
    engine = Engine.open(None)
    agent = Agent(engine, Config(strict=True).changed({"policy.objective": objective}))
    check_agent(agent, [product.id for product in engine.catalog], examples=40)
    assert not agent.faults
