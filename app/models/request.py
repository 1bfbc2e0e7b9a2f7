"""What the shopper wants, as one text. Encoders do not understand "not", so no excluded word is in it."""

from collections.abc import Iterator, Sequence
from itertools import takewhile

from shopwalker.retrieval.belief import Belief
from shopwalker.state import Bind, EndOfMessage, Remark, State, Status, Turn
from shopwalker.state.words import key

_MOST_WORDS = 24  # beyond so many, the bare wishes rank as well and are quicker to embed


def request_text(belief: Belief, turns: Sequence[Turn]) -> str:
    """The shopper's own sentences where all of one still holds, and then the wishes that are not in them."""
    banned = ruled_out(belief.state)
    sentences = " ".join(_standing(belief.state, turns))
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


def _standing(state: State, turns: Sequence[Turn]) -> Iterator[str]:
    binds = (act for turn in turns for act in turn.acts if isinstance(act, Bind))
    withdrawn = {bind.value for bind in binds if not state.fact(bind.attribute, bind.value).wanted}
    withdrawn.update(ruled_out(state))
    for turn in turns:
        said = takewhile(lambda act: not isinstance(act, EndOfMessage), turn.acts)
        acts = [act for act in said if not isinstance(act, Remark)]
        holds = all(isinstance(act, Bind) and act.value not in withdrawn for act in acts)
        if acts and holds and not any(within(value, turn.text) for value in withdrawn):
            yield turn.text
