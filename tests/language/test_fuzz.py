"""Messages made of the reader's own cue words, values and numbers. Run this file to read a million."""

import random
import sys

from shopwalker import Engine
from shopwalker.language import Listed, Reader
from shopwalker.language.grammar import english

MARKS = [*",.?:;-$%#/()+", "'s", '"', "0", "1", "2", "7", "40", "9.5", "1/2", "2k", "1e9", "3xl", "\n"]
OPENINGS = [
    [],
    ["black boots under $80, no leather"],
    ["boots, no leather", "leather"],
    ["black boots", "make it brown"],
    ["a hat and a wool scarf", "tell me about the second one"],
    ["boots", "I'll take two of the first one"],
]


def fuzz(count, seed):
    """Reads messages in a few dialogues, and yields how many are done. One in fifty is replied to."""
    engine, rng = Engine.open(None), random.Random(seed)
    reader, vocabulary = Reader(engine.vocabulary), engine.vocabulary
    values = sorted({value for values in vocabulary.declared.values() for value in values})
    pools = [sorted(english().words), sorted(english().in_phrases), values, list(vocabulary.kinds), MARKS]
    pools += [
        list(vocabulary.attributes),
        ["no", "not", "the", "and", "or", "it", "one", "first", "i", "a", "for", "is"],
    ]
    sessions = [engine.start() for _ in OPENINGS]
    for session, opening in zip(sessions, OPENINGS, strict=True):
        for text in opening:
            session.say(text)
    for done in range(1, count + 1):
        text = " ".join(rng.choice(rng.choice(pools)) for _ in range(rng.randint(1, 9)))
        session = rng.choice(sessions)
        state = session.dialogue.state
        page = [Listed(id, engine.catalog[id].title, 20.0) for id in state.browsing.page[:3]]
        try:
            assert reader.read(text, state, page).acts
            assert done % 50 or engine.restore(session.save()).say(text).message
        except Exception as error:
            error.add_note(f"reading {text!r} after {OPENINGS[sessions.index(session)]}")
            raise
        yield done


def test_no_soup_of_its_own_words_makes_the_reader_raise():
    assert max(fuzz(1500, seed=1)) == 1500


if __name__ == "__main__":
    for done in fuzz(1_000_000, seed=int(sys.argv[1]) if sys.argv[1:] else 0):
        if not done % 5000:
            print(done, flush=True)
