"""Questions, each given to what answers it: a listing, a comparison, the range or the owner."""

from collections.abc import Iterator

from attrs import evolve, frozen

from shopwalker.policy.answers import EVERYTHING, PRICE, Answer, Answerer, Verdict
from shopwalker.policy.comparison import MOST, Comparison, compared
from shopwalker.policy.settings import TOPICS, ShopSettings
from shopwalker.policy.shop import contact, shop_answer
from shopwalker.policy.survey import surveyed
from shopwalker.retrieval.belief import Belief
from shopwalker.retrieval.index import Index
from shopwalker.state import Act, Compare, Inquire, Remark, Survey, Topic
from shopwalker.state.schema import BUDGET

_OF_A_PRODUCT = ("size", "color", BUDGET)
_WHICH = "I am not sure which product you mean."


@frozen
class Answered:
    text: str
    answers: tuple[Answer, ...] = ()
    comparison: Comparison | None = None


def answered(belief: Belief, index: Index, shop: ShopSettings) -> Iterator[Answered]:
    for act in belief.state.queries:
        if found := _answered(act, belief, index, shop):
            yield found


def _is_of_one(about: str, belief: Belief) -> bool:
    """Whether the range of what fits is that of one product, even without a wish on that attribute."""
    state = belief.state
    return bool(
        belief.fitting == 1 and about in _OF_A_PRODUCT and state.browsing.page and not state.wanted(about)
    )


def _answered(act: Act, belief: Belief, index: Index, shop: ShopSettings) -> Answered | None:
    match act:
        case Remark(Topic.PRICE | Topic.DETAILS as topic, product):
            return _inquired(Inquire(product, PRICE if topic is Topic.PRICE else EVERYTHING), belief, shop)
        case Inquire():
            return _inquired(act, belief, shop)
        case Compare(ids, about, words):
            known = [id for id in dict.fromkeys(ids) if id in index.catalog]
            if len(known) < 2:
                return Answered("Which products shall I compare? Name two, three or four.")
            result = compared([index.catalog[id] for id in known[:MOST]], index, about, words)
            limit = " I compare four at a time, so those are the first four." * (len(known) > MOST)
            return Answered(result.text + limit, result.answers, result.comparison)
        case Survey(about, "") if _is_of_one(about, belief):
            own = _inquired(Inquire(belief.state.browsing.page[0], about), belief, shop)
            return evolve(own, answers=(*own.answers, surveyed(act, belief, index)))
        case Survey():
            return _only(surveyed(act, belief, index))
        case Remark(Topic.SHOP, about):
            browsing = belief.state.browsing
            only = browsing.page[0] if browsing.page and 1 in (belief.fitting, len(browsing.page)) else None
            return _of_shop(about, browsing.discussed or only, index, shop)
    return None


def _inquired(act: Inquire, belief: Belief, shop: ShopSettings) -> Answered:
    index = belief.evidence.index
    if act.product is None or act.product not in index.catalog:
        return Answered(_WHICH)
    words = act.words if act.value.casefold() in act.words.casefold() else f"{act.words} {act.value}"
    answer = Answerer(index.catalog[act.product], index, act.about, words, state=belief.state).answer()
    if answer.verdict is not Verdict.UNKNOWN:
        return _only(answer)
    # What the listing leaves out, such as the warranty, the owner may have said of the whole shop.
    general = shop_answer(words, shop)
    if general.verdict is not Verdict.UNKNOWN:
        return Answered(f"{answer.text} The shop says: {general.text}", (answer, general))
    return _only(evolve(answer, text=f"{answer.text} {contact(shop)}".strip()))


def _of_shop(about: str, discussed: str | None, index: Index, shop: ShopSettings) -> Answered:
    """What the owner has not said, such as the warranty, the listing under discussion may."""
    general = shop_answer(about, shop)
    if general.verdict is not Verdict.UNKNOWN or discussed is None or discussed not in index.catalog:
        return _only(general)
    asking = Answerer(index.catalog[discussed], index, words=f"what {about}" if about in TOPICS else about)
    if asking.general or asking.about == "sale":  # a reduced price is no discount code
        return _only(general)
    own = asking.answer()
    return Answered(general.text, (general, own)) if own.verdict is Verdict.UNKNOWN else _only(own)


def _only(answer: Answer) -> Answered:
    return Answered(answer.text, (answer,))
