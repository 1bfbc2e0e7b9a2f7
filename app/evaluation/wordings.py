"""The quoting shopper's sentences: the benchmark's own first, then model-written rewordings."""

import random

FRAMES = {
    "buying": (
        "I'm looking for {shelf}. A key requirement is: {quote}.",
        "I need something from {shelf}, and it has to have this: {quote}.",
        "Hi! Shopping for {shelf} today. The main thing is {quote}.",
        "Can you find me {shelf}? What I care about most is {quote}.",
        "Show me {shelf} please. Must-have: {quote}",
    ),
    "leaning": (
        "I'm looking for {shelf}. {quote}",
        "I'm after {shelf}, ideally {quote}.",
        "Do you have {shelf}? I was thinking {quote}.",
        "Help me pick out {shelf}. Something like {quote}",
    ),
    "exploring": (
        "I'm looking for {shelf}, but I'm still exploring.",
        "Just browsing {shelf} for now.",
        "I'd like to see some {shelf}, though I haven't made up my mind yet.",
        "What do you have in {shelf}? I'm open to ideas.",
        "Thinking about getting {shelf}, not sure exactly what.",
    ),
    "override": (
        "Actually, ignore my earlier preference. What I need is: {quote}.",
        "Scratch what I said before. The important thing is {quote}.",
        "I've changed my mind about that first bit. What I really want is {quote}.",
        "On second thought, forget my earlier preference; it needs to be {quote}.",
    ),
    "unasked": (
        "Those options are not quite right yet. Ask me about one specific attribute.",
        "None of those work for me. What else do you need to know?",
        "Not quite it. Ask me something specific.",
        "Hmm, those aren't what I had in mind.",
    ),
    "deflection": (
        "I don't have a preference for {attribute}; please use your judgment.",
        "No strong feelings about {attribute}, you decide.",
        "I'll leave {attribute} up to you.",
        "Whatever you think is best for {attribute}.",
    ),
    "answer": (
        "For that, what matters is: {quote}.",
        "What I care about there is {quote}.",
        "I'd like it to have {quote}.",
        "Good question. Mainly {quote}.",
        "It should be {quote}",
    ),
    "and": ("; ", ", and also ", " and ", ", plus "),
    "nothing": (
        "I don't have an additional preference for {attribute}.",
        "Nothing more to add on {attribute}.",
        "That's all I can think of for {attribute}.",
        "No further requirements about {attribute}.",
    ),
}


class Wording:
    """The benchmark's exact words or, given a random source, other frames around damaged quotes."""

    def __init__(self, rng: random.Random | None = None) -> None:
        self._rng = rng

    def say(self, frame: str, *quotes: str, shelf: str = "", attribute: str = "") -> str:
        if self._rng:
            attribute = {"other": "the rest"}.get(attribute, attribute.replace("_", " "))
        quote = self._frame("and").join(map(self._quote, quotes))
        return self._frame(frame).format(quote=quote, shelf=shelf, attribute=attribute)

    def _frame(self, name: str) -> str:
        return self._rng.choice(FRAMES[name][1:]) if self._rng else FRAMES[name][0]

    def _quote(self, text: str) -> str:
        if not self._rng:
            return text
        words = text.split()
        dropped = self._rng.sample(range(len(words)), round(len(words) / 5))
        return " ".join(word for place, word in enumerate(words) if place not in dropped)
