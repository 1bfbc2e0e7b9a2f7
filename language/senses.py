"""What a phrase of the grammar can mean. The keys in `data/*.toml` are these names."""

from enum import StrEnum, auto

from attrs import frozen


class Stance(StrEnum):
    """The shopper's attitude to a thing that they mention."""

    WANT = auto()
    MUST = auto()
    MAYBE = auto()
    OKAY = auto()  # acceptable, beside whatever else is wanted
    BAN = auto()
    DROP = auto()  # no longer asked for, which is not a ban
    RELAX = auto()  # less important than it sounded
    ANY = auto()  # it makes no difference
    OWN = auto()  # theirs already
    DENY = auto()  # under a negated verb: "won't fade" bans nothing
    SKIP = auto()  # mentioned in passing


WANTING = frozenset({Stance.WANT, Stance.MUST, Stance.MAYBE, Stance.OKAY})
NEGATED = {
    Stance.WANT: Stance.BAN,
    Stance.MUST: Stance.RELAX,
    Stance.MAYBE: Stance.BAN,
    Stance.OKAY: Stance.BAN,
    Stance.BAN: Stance.OKAY,
    Stance.DROP: Stance.WANT,
    Stance.RELAX: Stance.MUST,
    Stance.OWN: Stance.SKIP,
}


class Cue(StrEnum):
    # The build of a sentence.
    FILLER = auto()
    WORDS = auto()  # only words, though one of them is a value elsewhere
    STOP = auto()
    QUESTION = auto()
    COMMA = auto()
    COLON = auto()
    SPLIT = auto()  # opens a clause: "but", "because"
    SUBJECT = auto()
    AND = auto()
    OR = auto()
    TO = auto()
    ARTICLE = auto()
    THE = auto()
    WHICHEVER = auto()
    WITH = auto()
    FOR = auto()
    BY = auto()
    PREPOSITION = auto()
    NOT = auto()  # turns the next stance round
    EXAMPLE = auto()  # what follows shares the stance of what precedes: "nothing itchy like wool"
    THAN = auto()  # what follows lost the comparison: "cotton over wool"
    ADJACENT = auto()  # it counts only right before a mention
    AFFIX = auto()  # it counts only when attached to a value
    EXCEPT = auto()  # after a negation it insists: "I won't wear anything but silk"
    WIDE = auto()  # its stance lasts to the end of the clause
    HEARSAY = auto()  # the person before it is not who the product is for
    # How a statement stands to earlier ones.
    REQUEST = auto()
    FRAME = auto()  # introduces a list of requirements
    CORRECT = auto()
    CHANGE = auto()  # a verb that corrects only if it withdraws a value: "swap", "forget"
    INSTEAD = auto()
    MEANT = auto()  # what it corrects was a slip of the tongue
    SLIP = auto()  # corrects only within its own message
    ALSO = auto()
    SAME = auto()
    RELENT = auto()
    ANOTHER = auto()  # a new one of what they own
    # Whole moves.
    RETRACT = auto()
    UNDO = auto()
    RESTART = auto()
    OVERRIDE = auto()
    EXHAUST = auto()
    SHRUG = auto()  # said to a question, it means that the answer is of no account
    DEFLECT = auto()
    YES = auto()
    NO = auto()
    BOTH = auto()
    STAND_FIRM = auto()
    MORE = auto()
    GREETING = auto()
    THANKS = auto()
    FAREWELL = auto()
    SMALL_TALK = auto()
    JUST_LOOKING = auto()
    # The page.
    THIS = auto()
    ONE = auto()
    THOSE = auto()
    SIMILAR = auto()
    TAKE = auto()
    PRICE = auto()
    DETAILS = auto()
    CHEAPER = auto()
    DEARER = auto()
    # Numbers.
    AT_MOST = auto()
    AT_LEAST = auto()
    OR_LESS = auto()
    OR_MORE = auto()
    ABOUT = auto()
    RAISE = auto()
    LOWER = auto()
    SPEND = auto()
    CURRENCY = auto()
    SIZE = auto()
    COUNT = auto()  # the number after it is an age or a count
    # Sections whose keys are free, and become `Sense.about`.
    ORDINAL = auto()
    SORT = auto()
    SHOP = auto()
    PERSON = auto()
    NAME = auto()


@frozen
class Sense:
    """`before` is the stance on what follows the phrase, and `after` the stance on what precedes it."""

    before: Stance | None = None
    after: Stance | None = None
    cues: frozenset[Cue] = frozenset()
    about: str = ""

    def __or__(self, other: "Sense") -> "Sense":
        return Sense(
            self.before or other.before,
            self.after or other.after,
            self.cues | other.cues,
            self.about or other.about,
        )

    def negated(self) -> "Sense | None":
        before, after = (NEGATED.get(stance) if stance else None for stance in (self.before, self.after))
        return Sense(before, after) if (before or after) and Cue.NOT not in self.cues else None
