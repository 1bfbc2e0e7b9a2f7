"""One session with an agent, and a shopper who speaks the benchmark's frames or plain words."""

from collections.abc import Callable, Iterable
from typing import Any

from attrs import frozen

from shopwalker.fst.conformance.contract import Agent
from shopwalker.fst.conformance.shop import FEATURES, PRODUCTS, Wishes, described, shelf

FRAMES, PLAIN = VOICES = ("the benchmark's frames", "plain words")
OPEN = "other"
TURNS = 10
_PATIENCE = 3  # messages that the shopper waits for a page
_SAYINGS = {  # in each of the voices
    "browse": ("I'm looking for {shelf}, but I'm still exploring.", "I'm looking for {kind}."),
    "demand": ("I'm looking for {shelf}. A key requirement is: {quote}.", "I'm looking for {value} {kind}."),
    "lean": ("I'm looking for {shelf}. {quote}", "I'm looking for {value} {kind}."),
    "add": ("For that, what matters is: {quote}.", "I want {value}."),
    "correct": ("Actually, I want {value} instead.",) * 2,
    "override": (
        "Actually, ignore my earlier preference. What I need is: {quote}.",
        "Actually, ignore my earlier preference. I need {value}.",
    ),
    "ban": ("No {value}, please.",) * 2,
    "browse without": ("I'm looking for {shelf}. No {value}, please.", "I'm looking for {kind}, no {value}."),
    "decline": (
        "I don't have a preference for {value}; please use your judgment.",
        "I don't have a preference for {value}.",
    ),
    "nothing": ("I don't have an additional preference for {value}.", "Nothing else. What do you have?"),
}


@frozen
class Reply:
    message: str
    asks: str | None
    page: tuple[str, ...]

    def __str__(self) -> str:
        names = [described(PRODUCTS[id]) if id in PRODUCTS else repr(id) for id in self.page[:3]]
        more = f" and {len(self.page) - 3} more" * (len(self.page) > 3)
        return f"shows {', '.join(names) or 'nothing'}{more}" + f"; asks about {self.asks}" * bool(self.asks)


class AgentFault(Exception):
    """The agent raised, or gave what cannot be read as a reply."""


class Talk:
    """`replies` pairs each reply with the wishes that stood at the time. Each line goes to `transcript`."""

    def __init__(
        self,
        agent: Agent,
        session: str,
        voice: str,
        transcript: list[str],
        name: str = "",
        taste: str = "fit",
    ) -> None:
        self._agent, self._session, self.voice = agent, session, voice
        self._transcript, self._name = transcript, name
        self.wishes: dict[str, str] = {}
        self.declined: list[tuple[int, str]] = []  # each with the number of replies before it
        self.replies: list[tuple[Wishes, Reply]] = []
        profile = {
            "purchase_frequency": "3-4 prior purchases",
            "average_prior_rating": 4.0,
            "rating_style": "usually positive",
            "preference_tags": [taste],
            "summary": f"Prior purchases emphasize {taste}.",
        }
        _guarded("reset", lambda: agent.reset(session, profile))

    @property
    def last(self) -> Reply:
        return self.replies[-1][1]

    def send(self, text: str) -> None:
        def reply() -> Reply:
            given = self._agent.respond(self._session, text, turn, 10)
            page = dict.fromkeys(str(each["parent_asin"]) for each in given.get("recommendations") or ())
            return Reply(given["message"], given.get("ask_attribute"), tuple(page)[:10])

        turn = len(self.replies) + 1
        self._transcript.append(f"{self._name}{turn}. {text}")
        self.replies.append((dict(self.wishes), _guarded("respond", reply)))
        self._transcript.append(f"{' ' * len(self._name)}   -> {self.last}")

    def say(self, saying: str, value: str = "", **wishes: str) -> None:
        """One of the sayings, about a `value` or about the one wish that is no kind."""
        self.wishes |= wishes
        name, value = next(((name, each) for name, each in wishes.items() if name != "kind"), ("", value))
        kind = self.wishes.get("kind", "")
        frame = _SAYINGS[saying][VOICES.index(self.voice)]
        self.send(frame.format(kind=kind, shelf=shelf(kind), value=value, quote=_quote(name, value)))

    def describe(self, wanted: Wishes) -> None:
        """All of a product. In plain words that takes one message."""
        if self.voice == PLAIN:
            self.wishes |= wanted
            self.send(f"I'm looking for {described(wanted)}.")
        else:
            self.say("demand", kind=wanted["kind"], material=wanted["material"])
            self.go_on(wanted)

    def go_on(self, wanted: Wishes) -> None:
        """Tell more of a product, up to its color. In frames it goes as in the benchmark, except that a
        shopper who is not asked, or not for long, tells it anyway."""
        if self.voice == PLAIN:
            self.say("add", color=wanted["color"])
        card = [
            (name, _quote(name, wanted[name])) for name in ("material", "color") if name not in self.wishes
        ]
        untold = card + [("feature", each) for each in FEATURES]
        while "color" not in self.wishes:
            asked = self.last.asks if self.last.asks and len(self.replies) < TURNS // 2 else OPEN
            items = [item for item in untold if asked in (OPEN, item[0])][:2]
            untold = [item for item in untold if item not in items]
            self.wishes |= {name: wanted[name] for name, _ in items if name in wanted}
            if items:
                self.send(_SAYINGS["add"][0].format(quote="; ".join(quote for _, quote in items)))
            else:
                self.say("nothing", asked)

    def decline(self, otherwise: str) -> None:
        """Decline the attribute that was asked about, or else another."""
        asked = self.last.asks if self.last.asks not in (None, OPEN, "category") else None
        self.declined.append((len(self.replies), attribute := str(asked or otherwise)))
        self.say("decline", attribute.replace("_", " ") if self.voice == PLAIN else attribute)

    def wait(self) -> None:
        """An agent may put its questions before it shows anything."""
        for _ in range(_PATIENCE):
            if not self.last.page:
                self.say("nothing", self.last.asks or OPEN)

    def play(self, steps: Iterable["Step"]) -> "Talk":
        for step in steps:
            step(self)
        return self


Step = Callable[[Talk], None]


def _quote(attribute: str, value: str) -> str:
    return f"color: {value}" if attribute == "color" else value


def _guarded(method: str, call: Callable[[], Any]) -> Any:
    try:
        return call()
    except Exception as error:
        raise AgentFault(f"{method} raised, or gave no reply of the benchmark's shape: {error!r}") from error
