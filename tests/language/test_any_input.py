import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from shopwalker.fst import Dialogue
from shopwalker.language import Listed, Reader, ReaderSettings
from shopwalker.language.grammar import english
from shopwalker.state import Asked, Bind, Remark, Topic

WORDS = [
    "red",
    "navy",
    "leather",
    "suede",
    "boots",
    "hat",
    "heel",
    "size",
    "colour",
    "price",
    "8",
    "0",
    "40",
    "3xl",
    "$",
    "#",
    "'s",
    ",",
    ".",
    "?",
    ":",
    "-",
    "wife",
    "wrap",
]
SOUP = st.lists(st.sampled_from(WORDS) | st.sampled_from(sorted(english().words)), max_size=14).map(" ".join)
QUESTIONS = st.sampled_from([Asked("other"), Asked("budget", ("under $30",)), Asked("size", ("8", "9"))])


@settings(max_examples=150, derandomize=True, deadline=None)
@given(st.lists(st.tuples(SOUP | st.text(max_size=30), QUESTIONS), max_size=4))
def test_any_messages_give_acts_that_fold(reader, turns):
    dialogue = Dialogue()
    for text, question in turns:
        acts = reader.read(text, dialogue.state, [Listed("p1", "Hat", 9.0), Listed("p2")]).acts
        binds = [(act.attribute, act.value) for act in acts if isinstance(act, Bind)]
        assert acts and all(value for _, value in binds)
        dialogue = dialogue.hear(text, acts).note([question])
        assert dialogue.state.snapshot()["turn"] == len(dialogue.turns)


@pytest.mark.parametrize("said", ["", "  \n", "🙂🎉", "我想要一双鞋", "zxqvt kjhgf", "\x00\ud800", "?!"])
def test_what_is_not_understood_changes_nothing(talk, said):
    assert talk.say("red boots", said).acts == [Remark(Topic.NOT_UNDERSTOOD)]


def test_typography_makes_no_difference(reader):
    def facts(text):
        return [(type(act), act.value) for act in reader.read(text).acts]

    assert facts("Women\u2019s T-SHIRT \u2014 I don\u2019t want RED") == facts(
        "women's t-shirt, i dont want red"
    )


def test_one_message_states_a_bounded_number_of_facts(vocabulary):
    few = Reader(vocabulary, ReaderSettings(most_facts=3))
    assert len(few.read("a hat in red, blue, green, black or white").acts) == 3


def test_a_long_ramble_leaves_room_for_the_request_at_its_end(talk):
    assert {"boots", "red"} <= talk.say(
        ". ".join(f"wrap {n}q" for n in range(200)) + ". I need red boots"
    ).facts


def test_only_a_message_that_no_rule_claims_is_unsure(reader):
    assert not reader.read("red boots under $50, no suede").unsure
    assert reader.read("something evoking a windswept moor at dusk").unsure


def test_threads_that_share_a_new_reader_read_alike(vocabulary, reader):
    messages = ["lether boots, no heels", "I'd hate to pay over 70", "grey or navy, size 8"] * 20
    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(Reader(vocabulary).read, messages)) == list(map(reader.read, messages))


def test_reading_is_the_same_under_any_hash_seed_and_loads_no_library_for_plain_words():
    script = """
import sys
from shopwalker.language import Reader
from shopwalker.state import Vocabulary, default_schema
reader = Reader(Vocabulary(default_schema()))
reader.read("red boots, no suede, under $50")
assert not {"spellchecker", "rapidfuzz", "text_to_num"} & set(sys.modules)
print(reader.read("gren or gold bots for my wife, any size or brand, not wol, fifty tops"))
"""
    outputs = {
        subprocess.check_output([sys.executable, "-c", script], env={**os.environ, "PYTHONHASHSEED": seed})
        for seed in "123"
    }
    assert len(outputs) == 1


def test_a_word_of_a_thousand_possessives_is_read(talk):
    assert talk.say("hat" + "'s" * 1500).acts
