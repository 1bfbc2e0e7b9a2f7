"""The laws of an agent's behaviour. Each is judged from outside, on conversations that it brings itself.

They are fair to an agent that shows one product a turn, that never shows one twice, or that asks first.
"""

import random
from collections.abc import Callable, Iterator
from functools import partial
from itertools import count, zip_longest

from attrs import evolve, frozen

from shopwalker.fst.conformance.contract import Agent
from shopwalker.fst.conformance.shop import PRODUCTS, VALUES, described, fits
from shopwalker.fst.conformance.talk import Reply, Step, Talk

Script = tuple[Step, ...]


class Bench:
    """Two agents made from one catalog, and the transcript of the trial at hand."""

    def __init__(self, agent: Agent, twin: Agent) -> None:
        self.agent, self.twin, self._serial = agent, twin, count(1)
        self.transcript: list[str] = []

    def session(self) -> str:
        return f"behaviour-{next(self._serial)}"

    def talk(self, voice: str, name: str = "", taste: str = "fit") -> Talk:
        return Talk(self.agent, self.session(), voice, self.transcript, name, taste)

    def unheard(self, voice: str, script: Script, taste: str = "fit") -> Talk:
        """A conversation to compare with, which stays out of the transcript unless it fails itself."""
        start = len(self.transcript)
        talk = self.talk(voice, taste=taste).play(script)
        del self.transcript[start:]
        return talk


@frozen
class Trial:
    """`fault` plays the scripts and says what is wrong, if anything. Shrinking keeps each script's first
    step, and its last too if that is `judged`."""

    fault: Callable[..., str | None]
    scripts: tuple[Script, ...]
    judged: bool = True


@frozen
class Conduct:
    name: str
    words: str
    trial: Callable[[random.Random], Trial]


def _conduct(trial: Callable[[random.Random], Trial]) -> Conduct:
    return Conduct(trial.__name__.replace("_", "-"), " ".join((trial.__doc__ or "").split()), trial)


def _say(saying: str, value: str = "", /, **wishes: str) -> Step:
    return lambda talk: talk.say(saying, value, **wishes)


def _wish(chance: random.Random) -> tuple[str, str, str, str, Step]:
    """A kind, an attribute with two of its values, and a wish for the other attribute."""
    name, other = chance.sample(["color", "material"], 2)
    old, new = chance.sample(VALUES[name], 2)
    return chance.choice(VALUES["kind"]), name, old, new, _say("add", **{other: chance.choice(VALUES[other])})


def _any_script(chance: random.Random) -> Script:
    kind, name, old, new, further = _wish(chance)
    rest: list[Step] = [
        further,
        _say(chance.choice(["correct", "override"]), **{name: new}),
        _say("ban", chance.choice(VALUES["material"])),
        partial(Talk.decline, otherwise="size"),
    ]
    opening = _say("demand", kind=kind, **{name: old}) if chance.random() < 0.7 else _say("browse", kind=kind)
    return opening, *chance.sample(rest, 3)


def _differs(talk: Talk, other: Talk, how: str, *, worded: bool = True) -> str | None:
    for turn, ((_, ours), (_, theirs)) in enumerate(zip(talk.replies, other.replies, strict=False), 1):
        if (ours.asks, ours.page) != (theirs.asks, theirs.page):
            ids = f" ({' '.join(theirs.page)}, not {' '.join(ours.page)})" * (str(ours) == str(theirs))
            return f"{how}, reply {turn} {theirs}{ids}"
        if worded and ours.message != theirs.message:
            return f"{how}, reply {turn} says {theirs.message!r}, not {ours.message!r}"
    return None


def _worded_alike(bench: Bench, voice: str, script: Script, taste: str = "fit") -> tuple[Talk, bool]:
    """The conversation on its own, and whether the agent keeps to its words. Only one law asks that."""
    alone, again = (bench.unheard(voice, script, taste) for _ in range(2))
    return alone, not _differs(alone, again, "")


@_conduct
def same_replies(chance: random.Random) -> Trial:
    """The same conversation gives the same replies, in another session and from another agent."""

    def fault(bench: Bench, voice: str, script: Script) -> str | None:
        first = bench.talk(voice).play(script)
        return _differs(first, bench.unheard(voice, script), "in another session") or _differs(
            first, Talk(bench.twin, bench.session(), voice, []).play(script), "from another agent"
        )

    return Trial(fault, (_any_script(chance),), judged=False)


@_conduct
def sessions_are_separate(chance: random.Random) -> Trial:
    """Two sessions that take turns get the replies that each gets alone."""

    def fault(bench: Bench, voice: str, *scripts: Script) -> str | None:
        tastes = {"A": "fit", "B": "style"}
        alone = [_worded_alike(bench, voice, *each) for each in zip(scripts, tastes.values(), strict=True)]
        talks = [bench.talk(voice, name, taste) for name, taste in tastes.items()]
        for steps in zip_longest(*scripts):
            for talk, step in zip(talks, steps, strict=True):
                talk.play(filter(None, [step]))
        found = (
            _differs(talk, other, f"with session {name} alone", worded=worded)
            for name, talk, (other, worded) in zip(tastes, talks, alone, strict=True)
        )
        return next(filter(None, found), None)

    return Trial(fault, (_any_script(chance), _any_script(chance)), judged=False)


@_conduct
def reset_forgets(chance: random.Random) -> Trial:
    """A session that is reset gets the replies of a new one."""

    def fault(bench: Bench, voice: str, earlier: Script, later: Script) -> str | None:
        session, (new, worded) = bench.session(), _worded_alike(bench, voice, later)
        Talk(bench.agent, session, voice, bench.transcript).play(earlier)
        bench.transcript.append("(reset)")
        reused = Talk(bench.agent, session, voice, bench.transcript).play(later)
        return _differs(reused, new, "in a new session", worded=worded)

    return Trial(fault, (_any_script(chance), _any_script(chance)), judged=False)


def _found(id: str, talk: Talk) -> bool:
    """An agent may drop or demote what it has shown. So an earlier page counts, if all above the product
    fitted what had been said by then, and the last page does not put it below any other of that page."""

    def above(reply: Reply) -> set[str]:
        return set(reply.page[: reply.page.index(id)] if id in reply.page else ())

    earned = (
        reply
        for wishes, reply in talk.replies
        if id in reply.page and all(fits(other, wishes) for other in above(reply))
    )
    return any(not above(talk.last) & set(reply.page) for reply in earned)


@_conduct
def finds_described_product(chance: random.Random) -> Trial:
    """A product that the shopper describes in full is shown, with nothing above it that fits worse."""
    id = chance.choice(list(PRODUCTS))

    def fault(bench: Bench, voice: str, script: Script) -> str | None:
        found = _found(id, bench.talk(voice).play([*script, Talk.wait]))
        return None if found else f"the {described(PRODUCTS[id])} ({id}) did not come first"

    return Trial(fault, ((lambda talk: talk.describe(PRODUCTS[id]),),))


def _leader_has(*names: str) -> Callable[[Bench, str, Script], str | None]:
    def fault(bench: Bench, voice: str, script: Script) -> str | None:
        talk = bench.talk(voice).play([*script, Talk.wait])
        wishes = {name: talk.wishes[name] for name in names}
        shown = {id for _, reply in talk.replies[:-1] for id in reply.page}
        spent = all(id in shown for id in PRODUCTS if fits(id, talk.wishes))
        right = spent or any(fits(id, wishes) for id in talk.last.page[:1])
        return None if right else f"the last page does not lead with {described(wishes)}"

    return fault


@_conduct
def remembers_wishes(chance: random.Random) -> Trial:
    """The first product meets the wishes of an earlier message as well as the latest."""
    wanted = chance.choice(list(PRODUCTS.values()))
    script = _say("browse", kind=wanted["kind"]), partial(Talk.go_on, wanted=wanted)
    return Trial(_leader_has("kind", "color"), (script,))


def _changing(chance: random.Random, opening: str, change: str) -> Trial:
    kind, name, old, new, further = _wish(chance)
    between = [further] * chance.randrange(2)
    script = _say(opening, kind=kind, **{name: old}), *between, _say(change, **{name: new})
    return Trial(_leader_has(name), (script,))


@_conduct
def correction_takes_effect(chance: random.Random) -> Trial:
    """After "I want blue instead", the first product is blue."""
    return _changing(chance, "demand", "correct")


@_conduct
def override_takes_effect(chance: random.Random) -> Trial:
    """After "ignore my earlier preference", the first product has the value that is named in its place."""
    return _changing(chance, "lean", "override")


@_conduct
def ruled_out_does_not_lead(chance: random.Random) -> Trial:
    """After "no leather", no page leads with leather."""
    kind, color = chance.choice(VALUES["kind"]), chance.choice(VALUES["color"])
    material = chance.choice(VALUES["material"])

    def ban(talk: Talk) -> None:
        # The material that leads is the one on which deafness shows.
        leading = [PRODUCTS[id]["material"] for id in talk.last.page[:1] if id in PRODUCTS]
        banned[:] = [(len(talk.replies), leading[0] if leading else material)]
        talk.say("ban", banned[0][1])

    def fault(bench: Bench, voice: str, script: Script) -> str | None:
        banned[:] = [(0, material)] * at_once
        talk = bench.talk(voice).play([*script, Talk.wait])
        for since, value in banned:
            for turn, (_, reply) in enumerate(talk.replies[since:], since + 1):
                if any(fits(id, {"material": value}) for id in reply.page[:1]):
                    return f"reply {turn} leads with {value}"
        return None

    banned: list[tuple[int, str]] = []
    at_once = chance.random() < 0.3
    opening = (_say("browse without", material, kind=kind),) if at_once else (_say("browse", kind=kind), ban)
    return Trial(fault, ((*opening, _say("add", color=color)),), judged=False)


@_conduct
def declined_is_not_asked(chance: random.Random) -> Trial:
    """An attribute for which the shopper has no preference is not asked about again."""
    kind, name, value, _, _ = _wish(chance)
    others = [each for each in ("color", "material", "size", "brand", "style") if each != name]

    def fault(bench: Bench, voice: str, script: Script) -> str | None:
        talk = bench.talk(voice).play(script)
        for since, attribute in talk.declined:
            if any(reply.asks == attribute for _, reply in talk.replies[since:]):
                return f"it asks about {attribute} after that was declined"
        return None

    declines: list[Step] = [partial(Talk.decline, otherwise=each) for each in chance.sample(others, 4)]
    wish = [_say("add", **{name: value})] * chance.randrange(2)
    return Trial(fault, ((_say("browse", kind=kind), *declines[:2], *wish, *declines[2:]),), judged=False)


CONDUCT = tuple(each for each in list(globals().values()) if isinstance(each, Conduct))


def cuts(trial: Trial) -> Iterator[Trial]:
    for which, script in enumerate(trial.scripts):
        for at in reversed(range(1, len(script) - trial.judged)):
            shorter = script[:at] + script[at + 1 :]
            yield evolve(trial, scripts=(*trial.scripts[:which], shorter, *trial.scripts[which + 1 :]))
