"""Examples as the reader would meet them: with other words in their placeholders, in imagined shops."""

import random
import re
from collections import defaultdict
from collections.abc import Sequence
from itertools import groupby

from attrs import evolve, frozen

from shopwalker.language.labels import PRICES, VALUES, WISHING, Move, Role, Stance
from shopwalker.language.lexicon import Lexicon
from shopwalker.language.mentions import Mention, Type, find_mentions
from shopwalker.language.tokens import tokenise
from shopwalker.state import Vocabulary, default_schema
from shopwalker.training.examples import Example, Piece, Segment

_ASKED = ("color", "size", "budget", "brand", "material", "category", "style", "other", "other", "other")
_ENTRY = re.compile(r"\{(.+?)\}")
_ANSWERS = (Move.YES, Move.NO, Move.BOTH, Move.PICK)
_SWAPPED = (Role.VALUE, Role.KIND, Role.BRAND, Role.SIZE, Role.CONTEXT, Role.WHO, Role.MEASURE, Role.COUNT)
_NAMES = [
    ("the", Role.BRAND),
    ("the", Role.BRAND, Role.KIND),
    ("the", Role.VALUE, Role.KIND),
    ("the", Role.BRAND, Role.VALUE, Role.KIND),
    (Role.BRAND, Role.KIND),
]
# How often the words are a wish already, and how often they name a need that is waiting.
_HELD = {Stance.DROP: 0.75, Stance.RELAX: 0.7, Stance.BACK: 0.0, Stance.NOT: 0.15}
_WAITING = {Stance.BACK: 0.9, Stance.DROP: 0.4, Stance.NOT: 0.1, Stance.WANT: 0.03}


@frozen
class Phrase:
    """Mentions `start` to `end`, which play one role together."""

    start: int
    end: int
    role: Role
    stance: Stance


@frozen
class Sample:
    """A message as the reader would meet it. `clauses` gives each segment its mentions and its phrases."""

    text: str
    mentions: Sequence[Mention]
    setting: Sequence[str]
    clauses: Sequence[tuple[Segment, range, Sequence[Phrase]]]


def _is_name(piece: Piece) -> bool:
    """The examples write a product's name with a capital."""
    return piece.role is Role.ITEM and not piece.text[1:].islower() and piece.text[-1].isalpha()


def _kinds(example: Example) -> list[tuple[Move, Stance]]:
    return [(s.move, piece.stance) for s in example.segments for piece in s.pieces if piece.role is Role.KIND]


def _kindless(example: Example) -> float:
    """How likely it is that no kind was wanted before the message."""
    kinds = _kinds(example)
    if example.setting in ("start", "asked-category") or kinds[:1] == [(Move.WANT, Stance.WANT)]:
        return 0.6
    return 0.02 if kinds else 0.3 if example.setting == "item" else 0.1


class Imagination:
    """Puts examples into shops and dialogues. A shop knows some of a shopper's words, and mistakes others."""

    def __init__(self, known: Sequence[Example]) -> None:
        self._random, self._known = random.Random(0), known
        self._lexicon = Lexicon(Vocabulary(default_schema()))
        self._fillers: dict[tuple[Role, int], list[str]] = defaultdict(list)
        for piece in (piece for each in known for segment in each.segments for piece in segment.pieces):
            self._fillers[piece.role, piece.text.count(" ")] += [piece.text] * ("{" not in piece.text)
        # Much of what people ask for is a colour or a material that the schema knows.
        plain = [value for name in ("color", "material") for value in self._lexicon.vocabulary.declared[name]]
        self._fillers[Role.VALUE, 0] += self._random.choices(plain, k=len(self._fillers[Role.VALUE, 0]) // 4)

    def _filler(self, role: Role, spaces: int) -> str:
        """Other words for a placeholder: as many, or after one word at times two."""
        return self._random.choice(
            self._fillers[role, spaces or self._chance(0.15)] or self._fillers[role, 0]
        )

    def _chance(self, probability: float) -> bool:
        return self._random.random() < probability

    def varied(self, example: Example) -> Example:
        """With other words in its placeholders, and at times no marks, or another message after it."""
        segments, other = list(example.segments), self._random.choice(self._known)
        if self._chance(0.3) and not other.setting and len(segments) == len(other.segments) == 1:
            [first], [second] = segments, other.segments
            pieces = (*first.pieces, Piece(self._random.choice(".,") * first.pieces[-1].text[-1].isalnum()))
            if first.move is second.move is Move.WANT and not (_kinds(example) and _kinds(other)):
                joint = Piece(self._random.choice([" ", " ", " ", " and ", " but "]))
                segments = [evolve(first, pieces=(*pieces, joint, *second.pieces))]
            elif first.move is not second.move and self._chance(0.4):
                segments = [evolve(first, pieces=pieces), second]
        dropped = str.maketrans("", "", self._random.choice(["", "", "?", "?.,!"]))

        def vary(piece: Piece) -> Piece:
            if piece.role is Role.ITEM and _is_name(piece) and self._chance(0.8):
                parts = self._random.choice(_NAMES)
                return evolve(
                    piece,
                    text=" ".join(
                        self._filler(p, self._chance(0.2)) if isinstance(p, Role) else p for p in parts
                    ),
                )
            if piece.role in _SWAPPED and "{" not in piece.text and self._chance(0.45):
                return evolve(piece, text=self._filler(piece.role, piece.text.count(" ")))
            return evolve(piece, text=piece.text.translate(dropped)) if piece.role is Role.NONE else piece

        return evolve(example, segments=tuple(evolve(s, pieces=tuple(map(vary, s.pieces))) for s in segments))

    def worded(self, example: Example) -> Example:
        """With a cue phrase in the place of each entry that is named in braces."""

        def wording(entry: re.Match[str]) -> str:
            grammar, choose = self._lexicon.grammar, self._random.choice
            slots = choose(grammar.phrases(entry[1]))
            said = (word for slot in slots for word in choose(slot) if word not in ("^", "$end"))
            return " ".join(said).replace("#", "3")

        def word(segment: Segment) -> Segment:
            return evolve(
                segment, pieces=tuple(evolve(p, text=_ENTRY.sub(wording, p.text)) for p in segment.pieces)
            )

        return evolve(example, segments=tuple(map(word, example.segments)))

    def sample(self, example: Example) -> Sample:
        example = self.worded(example)
        text, owners = "", list[tuple[int, int]]()
        for number, segment in enumerate(example.segments):
            for place, piece in enumerate((*segment.pieces, Piece(" "))):
                text += piece.text
                owners += [(number, place)] * len(piece.text)
        text = text.lower() if self._chance(0.4) and text.isascii() else text
        found = find_mentions(text, tokenise(text, self._lexicon), self._lexicon)
        setting, mentions, clauses = self._setting(example), list[Mention](), []
        setting += ["kindless"] * ("start" in setting or self._chance(_kindless(example)))
        quoting = self._chance(0.6 if example.file == "quoting" else 0.02)
        for number, own in groupby(found, lambda mention: owners[mention.end - 1][0]):
            segment, start, phrases = example.segments[number], len(mentions), []
            for place, run in groupby(own, lambda mention: owners[mention.end - 1][1]):
                piece, first = segment.pieces[place], len(mentions)
                mentions += self._in_shop(list(run), piece, segment.move, "start" not in setting, quoting)
                if piece.role is not Role.NONE:
                    phrases.append(Phrase(first, len(mentions), piece.role, piece.stance))
            clauses.append((segment, range(start, len(mentions)), phrases))
        return Sample(text, mentions, setting, clauses)

    def _setting(self, example: Example) -> list[str]:
        """Beside what an example states, there is mostly some question pending that it ignores."""
        stated, moves = example.setting, {segment.move for segment in example.segments}
        if (stated == "start" and self._chance(0.7)) or (
            not stated and moves <= WISHING and self._chance(0.05)
        ):
            return ["start"]
        named = any(_is_name(piece) for segment in example.segments for piece in segment.pieces)
        if named and not stated and self._chance(0.35):
            return ["start"]
        setting = [stated] if stated not in ("", "start") else []
        if stated in ("", "start", "item", "cart") and moves.isdisjoint(_ANSWERS):
            pending = [f"asked-{self._random.choice(_ASKED)}", "", "offer", "conflict", "variant"]
            setting += filter(None, self._random.choices(pending, [60, 34, 2, 2, 2]))
        setting += [name for name, often in (("item", 0.2), ("cart", 0.1)) if self._chance(often)]
        setting += ["cart"] * bool(moves & {Move.CHANGE, Move.REMOVE, Move.CLEAR, Move.CHECKOUT})
        return list(dict.fromkeys(setting))

    def _in_shop(
        self, run: list[Mention], piece: Piece, move: Move, shown: bool, quoting: bool
    ) -> list[Mention]:
        role, chance = piece.role, self._chance
        known = {Role.KIND: "category", Role.BRAND: "brand", Role.SIZE: "size"}.get(role, "other")
        if role in (Role.VALUE, Role.KIND) and move in WISHING and quoting and chance(0.8):
            whole = evolve(
                run[0],
                type=Type.QUOTE,
                word="<quote>",
                text="",
                small=False,
                familiar=False,
                cues=frozenset(),
                number=None,
            )
            return [evolve(whole, traits=("of category" if role is Role.KIND else "of feature",))]
        held = chance(_HELD.get(piece.stance, 0.06))
        for at, mention in enumerate(run):
            plain, traits = mention.type is Type.WORD and not mention.small, [*mention.traits]
            heads = role in (*VALUES, Role.KIND) and at == len(run) - 1
            if plain and chance({Role.KIND: 0.3, Role.BRAND: 0.5}.get(role, 0.15) if heads else 0.03):
                known = known if heads else self._random.choice(["category", "brand", "other"])
                mention = evolve(mention, type=Type.KIND if known == "category" else Type.VALUE)
                traits += [f"of {known}"] * (known != "category")
            elif mention.type in (Type.KIND, Type.VALUE) and chance(0.1):
                mention, traits = evolve(mention, type=Type.WORD), [t for t in traits if t == "capital"]
            if mention.type is Type.KIND or "noun" in traits:
                traits += ["sold"] * chance(0.85 if role in (Role.KIND, Role.ITEM) else 0.4)
            elif mention.type is Type.WORD and not mention.familiar:
                traits += ["sold"] * chance(0.6 if role is Role.KIND and heads else 0.1)
            if mention.type is Type.WORD and not mention.familiar:
                traits += ["name"] * chance(
                    {Role.ITEM: 0.75, Role.BRAND: 0.5, Role.NONE: 0.05}.get(role, 0.2)
                )
            if shown and mention.number is not None:
                traits += ["near size"] * chance(0.4 if role is Role.SIZE else 0.03)
                traits += ["near budget"] * chance(0.4 if role in PRICES else 0.05)
            elif shown and (mention.type is not Type.WORD or not mention.small):
                held = chance(0.3 if mention.type is Type.KIND else 0.05) if role is Role.NONE else held
                traits += ["wanted"] * held + ["shown"] * chance(0.6 if role is Role.ITEM or held else 0.2)
                traits += ["waiting"] * chance(_WAITING.get(piece.stance, 0.01) * (role is Role.KIND))
            run[at] = evolve(mention, traits=tuple(traits))
        return run
