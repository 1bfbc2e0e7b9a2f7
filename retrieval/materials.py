"""What a listing says that a product is made of."""

import re
from itertools import pairwise

from shopwalker.retrieval.citation import Evidence, affirms
from shopwalker.retrieval.listing import lines, titled_lines
from shopwalker.retrieval.product import Product
from shopwalker.retrieval.subjects import Inquiry, phrases, places, stems, subjects
from shopwalker.state import Vocabulary
from shopwalker.state.words import key

MATERIAL = "material"
_SHARE = re.compile(r"\d ?% ?[a-z]", re.IGNORECASE)
_PURE = frozenset(stems("real genuine pure solid actual 100 natural"))


class Materials:
    def __init__(self, product: Product, vocabulary: Vocabulary) -> None:
        self._product, self._vocabulary = product, vocabulary
        self._declared = vocabulary.declared.get(MATERIAL, {})

    def named(self, text: str) -> dict[str, str]:
        """Each material in a text, by the words that name it. A longer name hides one inside it."""
        said, found = key(text).split(), dict[str, str]()
        while said:
            pair = " ".join(said[:2])
            phrase = pair if pair in self._declared else said[0]
            if phrase in self._declared or stems(phrase) in phrases("materials"):
                found[phrase] = self._declared.get(phrase, phrase)
            said = said[phrase.count(" ") + 1 :]
        return found

    def held(self, line: str) -> list[str]:
        """The materials in a line, less those that it denies."""
        named = self.named(line)
        return [p for p in named if " " in p or affirms(line, frozenset(stems(p))) is not False]  # faux fur

    def statement(self, parts: frozenset[str] = frozenset()) -> Evidence | None:
        """The line that tells most plainly what the product, or one of some `parts`, is made of."""
        found = []
        for line in titled_lines(self._product):
            said, materials = stems(line), self.held(line)
            headed = (
                bool(places(stems(line.partition(": ")[0]), subjects()[MATERIAL].labels))
                and ": " in line[:30]
            )
            if (materials or headed) and (not parts or parts.intersection(said)):
                plain = headed or bool(_SHARE.search(line)) or bool(places(said, subjects()[MATERIAL].labels))
                main = (
                    sum(not _of_part(line, phrase) for phrase in materials) if not parts else len(materials)
                )
                rank = headed, bool(main), plain, min(main, 3) / (len(said) + 6)
                found.append(
                    (rank, Evidence(line, whole=(plain or line == self._product.title) and bool(main)))
                )
        return max(found, key=lambda each: each[0])[1] if found else None

    def answer(self, asked: Inquiry, words: str, is_subject: bool) -> Evidence | None:
        """For "what is it made of?" and "is it silk?". Only a plain statement of other materials says no."""
        named = self.named(words)
        ignored = {*stems(" ".join(named)), *stems(self._product.title), *asked.weak, *_PURE}
        parts = frozenset(term for term in asked.terms if term not in ignored)
        if len(named) != 1 or not asked.polar:
            either = len(named) > 1 and not parts and not asked.counted
            found = (self.statement(parts) or self.statement()) if is_subject or either else None
            return found and Evidence(
                found.line, whole=not parts or bool(parts.intersection(stems(found.line)))
            )
        if parts or (asked.subject and not is_subject and not asked.subject.loose):
            return None
        [wanted], stated = named.values(), self.statement()
        own = (*([stated.line] if stated else []), self._product.title, *lines(self._product))
        mentions = [
            (line, phrase)
            for line in own
            for phrase, material in self.named(line).items()
            if wanted in self._vocabulary.family(MATERIAL, material)
        ]
        for line, phrase in sorted(mentions, key=lambda each: _of_part(*each))[:1]:
            has = affirms(line, frozenset(stems(phrase)))
            # "Leather trim" makes no leather bag, nor is a blend pure.
            blend = _PURE.intersection(asked.terms) and _SHARE.search(line) and "100" not in stems(line)
            unsure = has is None or (has and not asked.negative and (blend or _of_part(line, phrase)))
            return Evidence(line, None if unsure else has != asked.negative, focus=frozenset(stems(phrase)))
        if stated and stated.whole and not asked.negative and not self._may_be(wanted, stated.line):
            return Evidence(stated.line, holds=False)
        return None

    def _may_be(self, wanted: str, line: str) -> bool:
        """Whether a statement leaves room: "metal" may be steel, and a word outside the schema anything."""
        stated, said = set(self.named(line).values()), key(line).split()
        if any(a in stated and self._vocabulary.kinds.senses(f"{a} {b}") for a, b in pairwise(said)):
            return True  # wood screws are not made of wood
        known = bool(_SHARE.search(line)) or (
            wanted in self._declared and stated <= set(self._declared.values())
        )
        return not stated or not known or bool(stated.intersection(self._vocabulary.family(MATERIAL, wanted)))


def _of_part(line: str, phrase: str) -> bool:
    said, length = stems(line), len(stems(phrase))
    for at in places(said, [stems(phrase)]):
        before = [word for word in said[:at] if not word.isdecimal()][-1:]
        # Where shares are given, a part's name comes first: "100% leather, lining 100% linen".
        if not places(before if _SHARE.search(line) else said[at + length :][:1], phrases("parts")):
            return False
    return True
