"""What the shopper wants, as one text. Encoders do not understand "not", so no excluded word is in it."""

from collections.abc import Iterator

from shopwalker.retrieval.belief import Belief
from shopwalker.state import State, Status
from shopwalker.state.words import key

_MOST_WORDS = 24  # beyond so many, the bare wishes rank as well and are quicker to embed


def request_text(belief: Belief) -> str:
    """The shopper's own sentences where all of one still holds, and then the wishes that are not in them."""
    banned = ruled_out(belief.state)
    sentences = " ".join(_standing(belief.state))
    said = [sentences] if len(sentences.split()) <= _MOST_WORDS else []
    for fact in belief.request:
        if not within(fact.value, " ".join(said)) and not any(within(ban, fact.value) for ban in banned):
            said.append(fact.value)
    return " ".join(said).strip()


def ruled_out(state: State) -> list[str]:
    return [fact.value for fact in state.facts if fact.status in (Status.EXCLUDED, Status.CONTRADICTED)]


def within(phrase: str, text: str) -> bool:
    """Whether the text has the phrase, word for word but for capitals and plurals."""
    return bool(key(phrase)) and f" {key(phrase)} " in f" {key(text)} "


def _standing(state: State) -> Iterator[str]:
    banned = ruled_out(state)
    for sentence, facts in state.sentences().items():
        holds = sentence.plain and sum(fact.wanted for fact in facts) == sentence.stated
        if holds and not any(within(value, sentence.text) for value in banned):
            yield sentence.text
