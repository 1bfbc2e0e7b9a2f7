from collections import Counter

import pytest

from shopwalker.fst import Dialogue
from shopwalker.language import Listed, Reader
from shopwalker.state import Vocabulary, default_schema
from shopwalker.state.words import singular

PAGE = [
    Listed("p1", "Black Leather Boot", 50.0),
    Listed("p2", "Red Suede Boot", 80.0),
    Listed("p3", "Green Rain Boot", 20.0),
]
_WORDS = "hat sweater wrap thumb hole dinosaur unicorn bright strap sole rack lanyard paleo pale classic"
_USES = Counter(
    dict.fromkeys(_WORDS.split(), 5) | {"quiksilver": 5, "silver": 200, "stainless": 100, "classic": 300}
)


class Talk:
    """A dialogue that only the reader drives."""

    def __init__(self, reader, schema=None):
        self.reader = reader
        self.dialogue = Dialogue(schema or default_schema())

    def say(self, *messages):
        for message in messages:
            state = self.dialogue.state
            self.reading = self.reader.read(message, state, PAGE if state.turn else ())
            self.dialogue = self.dialogue.hear(message, self.reading.acts)
        return self

    def note(self, *acts):
        self.dialogue = self.dialogue.note(acts)
        return self

    @property
    def acts(self):
        return list(self.reading.acts)

    @property
    def state(self):
        return self.dialogue.state

    @property
    def facts(self):
        """The snapshot's values: `red` is hard, `red?` soft, `-red` excluded and `red<>` contradicted."""
        marks = {"hard": "{}", "soft": "{}?", "excluded": "-{}", "contradicted": "{}<>", "retracted": "({})"}
        return {marks[fact["status"]].format(fact["value"]) for fact in self.state.snapshot()["facts"]}


@pytest.fixture(scope="session")
def vocabulary():
    return Vocabulary(
        default_schema(),
        counts={"brand": {"quiksilver": 5, "classic": 2}},
        frequency=lambda word: _USES[singular(word)],
        spellings=_USES,
    )


@pytest.fixture(scope="session")
def reader(vocabulary):
    return Reader(vocabulary)


@pytest.fixture
def talk(reader):
    return Talk(reader)


@pytest.fixture
def talk_with():
    return lambda vocabulary, settings=None: Talk(Reader(vocabulary, settings), vocabulary.schema)
