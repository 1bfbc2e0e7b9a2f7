"""The commands as docs/state-machine.md uses them."""

import json
import sys
from pathlib import Path

import pytest

from shopwalker import Agent, Config, Engine
from shopwalker.cli import main
from shopwalker.fst import load_tables
from shopwalker.fst.conformance import LawBroken, check_agent, check_log
from shopwalker.state import Bind, OverrideReset

PAGE = (Path(__file__).parents[3] / "docs/state-machine.md").read_text("utf-8")
BICYCLES = '[attributes.frame]\n[attributes.wheel]\n[dependencies]\nframe = ["wheel"]\n'


def fence(language):
    return PAGE.split(f"```{language}\n")[1].split("```")[0]


@pytest.fixture
def shopwalker(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)

    def run(line, status=0):
        assert main(line.split()) == status
        printed = capsys.readouterr()
        return printed.err if status == 2 else printed.out

    return run


@pytest.fixture
def changed(shopwalker):
    before = shopwalker("diagram --machine fact --format table")
    old, new = (line[1:] for line in fence("diff").splitlines())
    Path("before.md").write_text(before)
    Path("rules.md").write_text(before.replace(old, new))
    Path("shop.toml").write_text('tables = "rules.md"')


def test_the_changed_rule_breaks_its_law_and_saves_the_conversation(shopwalker, changed):
    report = shopwalker("verify --quick --config shop.toml --save log.json", 1)
    assert fence("text") in report
    assert report.endswith("FAILED\n")
    with pytest.raises(LawBroken, match="override-retracts-hard"):
        check_log("log.json", load_tables("rules.md"))
    assert "[turn 2]" in shopwalker("diagram --trace log.json --machine fact")


def test_with_that_law_waived_it_verifies_and_the_difference_is_shown(shopwalker, changed):
    report = shopwalker(
        "verify --quick --config shop.toml --waive override-retracts-hard --against before.md"
    )
    here, there = report.split("Its last act here:")[1].split("And under before.md:")
    assert "leaves: color 'red' hard" in here
    assert "leaves: color 'red' retracted" in there
    assert "\nOK: " in report
    drawn = shopwalker("diagram --config shop.toml --against before.md --machine fact --format svg")
    assert "[now] override reset" in drawn


def test_the_changed_rule_holds_for_the_agent(changed):
    agent = Agent(None, "shop.toml")
    agent.reset("s", {})
    agent.session("s").apply([Bind("color", "red")])
    agent.session("s").apply([OverrideReset()])
    assert agent.session("s").snapshot()["facts"][0]["status"] == "hard"


@pytest.mark.parametrize("command", ["verify", "diagram", "demo"])
def test_a_broken_table_is_refused_with_the_cell_named(shopwalker, changed, command):
    Path("rules.md").write_text(Path("rules.md").read_text().replace("| hard | | a req", "| firm | | a req"))
    assert "cell hard + override reset: 'firm' is no state" in shopwalker(f"{command} --config shop.toml", 2)


def test_a_users_law_is_checked_on_their_schema(shopwalker, monkeypatch):
    monkeypatch.setattr(sys, "path", sys.path.copy())
    Path("bicycles.toml").write_text(BICYCLES)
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


def test_diagram_prints_all_four_and_draws_a_users_schema(shopwalker):
    assert shopwalker("diagram").count("```mermaid\nflowchart") == 4
    Path("bicycles.toml").write_text(BICYCLES)
    assert "| frame | single | wheel |" in shopwalker("diagram --format table --schema bicycles.toml")


def test_diagram_writes_a_file_for_each(shopwalker):
    shopwalker("diagram --format dot --out deep/down")
    assert sorted(file.name for file in Path("deep/down").iterdir()) == [
        "dependencies.dot", "fact.dot", "phase.dot", "slot.dot",
    ]  # fmt: skip


def test_svg_without_its_extra_names_the_install_command(shopwalker, monkeypatch):
    monkeypatch.setitem(sys.modules, "pygraphviz", None)
    assert 'pip install ".[diagrams]"' in shopwalker("diagram --format svg", 2)


@pytest.mark.parametrize("objective", ["benchmark", "storefront"])
def test_our_own_agent_keeps_the_contract(objective):
    engine = Engine.open(None)
    agent = Agent(engine, Config(strict=True).changed({"policy.objective": objective}))
    check_agent(agent, [product.id for product in engine.catalog], examples=40)
    assert not agent.faults
