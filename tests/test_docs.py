import re
import tomllib
from pathlib import Path

import pytest

from shopwalker import Config

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
EXAMPLE = re.compile(r"(<!-- not run -->\n)?```python\n(.*?)```", re.DOTALL)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_examples_of_a_page_run(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    names = {"__name__": "__main__"}
    for skipped, code in EXAMPLE.findall(page.read_text("utf-8")):
        if not skipped:
            exec(compile(code, page.name, "exec"), names)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_links_of_a_page_lead_somewhere(page):
    links = re.findall(r"\]\((?!https?:|#)([^)#]+)", page.read_text("utf-8"))
    assert [link for link in links if not (page.parent / link).exists()] == []


def test_the_conversation_in_the_readme_is_a_real_one(demo):
    [block] = re.findall(r"<!-- conversation -->\n```text\n(.*?)```", PAGES[0].read_text("utf-8"), re.DOTALL)
    session, turns = demo.start(), re.findall(r"^> (.*)\n((?:[^>].*\n)+)", block, re.MULTILINE)
    assert len(turns) > 3
    assert [session.say(said).message for said, _ in turns] == [" ".join(reply.split()) for _, reply in turns]


def test_the_defaults_in_the_manual_are_the_defaults_and_all_of_them(tmp_path):
    [block] = re.findall(r"```toml\n(.*?)```", (ROOT / "docs/configuration.md").read_text("utf-8"), re.DOTALL)
    (tmp_path / "defaults.toml").write_text(block)
    assert Config.load(tmp_path / "defaults.toml") == Config()
    written, defaults = tomllib.loads(block), Config().to_data()
    for section in ("belief", "intent", "policy"):
        assert written[section] == {k: v for k, v in defaults[section].items() if v is not None}
