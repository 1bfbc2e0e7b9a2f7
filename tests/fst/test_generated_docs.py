"""The docs' diagrams, tables and laws come from the live rows. To renew them, run this file with Python."""

import hashlib
import re
from pathlib import Path

import pytest

from shopwalker.fst import TABLES, Dialogue, Row, load_tables
from shopwalker.fst.conformance.conduct import CONDUCT
from shopwalker.fst.diagrams import DIAGRAMS, draw, path
from shopwalker.fst.fact_table import HARD, OVERRIDE_RESET
from shopwalker.fst.laws import LAWS, LOG_LAWS
from shopwalker.fst.machines import MACHINES
from shopwalker.fst.tables_file import markdown
from shopwalker.state import Bind, Undo

ROOT = Path(__file__).parents[2]
RENEW = "stale: run `python tests/fst/test_generated_docs.py`"
KEEPING = TABLES.replacing(Row(HARD, OVERRIDE_RESET, HARD, why="a requirement outlasts an override"))
TALK = Dialogue().hear("", [Bind("color", "red")]).hear("", [Bind("color", "blue")]).hear("", [Undo()])
PICTURES = {name: {"name": name} for name in DIAGRAMS} | {
    "changed-rule": {"name": "fact", "tables": KEEPING, "against": TABLES},
    "trace": {"name": "fact", "trace": path(Dialogue(), (), TALK.turns)},
}
PAGES = ["README.md", "docs/state-machine.md", "docs/conformance.md", "docs/diagrams.md", "docs/tables.md"]
BLOCK = re.compile(r"(<!-- (diagram|table|outputs): ([\w-]+) -->\n).*?(<!-- /\2 -->)", re.DOTALL)


def block(page, kind, name):
    if kind == "diagram":
        folder = "docs/diagrams" if page == "README.md" else "diagrams"
        return f"![The {name} diagram]({folder}/{name}.svg)\n"
    if kind == "outputs":
        outputs = MACHINES[name].outputs.items()
        return markdown(("Output", "What it does"), ((output, each.does) for output, each in outputs))
    if name == "behaviour":
        return markdown(("Law", "In words"), ((f"`{law.name}`", law.words) for law in CONDUCT))
    if name == "laws":
        laws = {law.name: law.words for law in LAWS} | LOG_LAWS
        return markdown(("Law", "In words"), ((f"`{law}`", words) for law, words in laws.items()))
    return draw(name, "table")


def renewed(page):
    text = (ROOT / page).read_text("utf-8")
    return BLOCK.sub(lambda found: found[1] + block(page, found[2], found[3]) + found[4], text)


def stamp(picture):
    # Graphviz's layout varies with its version and the fonts at hand, so the stamp is of what it was given.
    source = draw(format="dot", **PICTURES[picture])
    return f"<!-- drawn from {hashlib.sha256(source.encode()).hexdigest()[:12]} -->\n"


@pytest.mark.parametrize("page", PAGES)
def test_generated_blocks_are_current(page):
    text = (ROOT / page).read_text("utf-8")
    assert BLOCK.search(text)
    assert text == renewed(page), RENEW


@pytest.mark.parametrize("picture", PICTURES)
def test_pictures_are_current(picture):
    assert (ROOT / f"docs/diagrams/{picture}.svg").read_text("utf-8").endswith(stamp(picture)), RENEW


def test_the_page_of_tables_is_a_tables_file():
    assert load_tables(ROOT / "docs/tables.md") == TABLES


if __name__ == "__main__":
    for page in PAGES:
        if (text := renewed(page)) != (ROOT / page).read_text("utf-8"):
            (ROOT / page).write_text(text, "utf-8")
    for picture, options in PICTURES.items():
        (ROOT / f"docs/diagrams/{picture}.svg").write_text(
            draw(format="svg", **options) + stamp(picture), "utf-8"
        )
