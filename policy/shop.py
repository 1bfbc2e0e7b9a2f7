"""The owner's own answers: to the seven fixed topics, and to any question that they have added."""

from collections.abc import Sequence

from shopwalker.policy.answers import Answer, Verdict
from shopwalker.policy.settings import TOPICS, ShopSettings
from shopwalker.retrieval.subjects import is_question, telling
from shopwalker.state import Act, Remark, Topic


def shop_answer(about: str, shop: ShopSettings) -> Answer:
    """`about` is a topic, one of the owner's questions, or the shopper's own words."""
    entry = about if about in shop.answers else _closest(about, shop, 0.5, 0.0)
    if entry:
        return Answer(None, entry, Verdict.VALUE, shop.answers[entry])
    told = "The shop has not told me that"
    return Answer(
        None,
        about,
        Verdict.UNKNOWN,
        f"{told}. {contact(shop)}" if contact(shop) else f"{told}, so please ask them.",
    )


def contact(shop: ShopSettings) -> str:
    return f"You can ask the shop: {shop.answers['contact']}" if "contact" in shop.answers else ""


def with_owners_question(acts: Sequence[Act], text: str, shop: ShopSettings) -> Sequence[Act]:
    """A reader knows nothing of the questions that an owner has added, so a message meets them here.

    One that was read as a question for the shop may repeat them loosely.
    """
    if not shop.answers:
        return acts
    general = [act for act in acts if isinstance(act, Remark) and act.topic is Topic.SHOP]
    entry = (
        _closest(text, shop, 0.6, 0 if general else 0.6, fixed=False)
        if general or is_question(text)
        else None
    )
    if not entry:
        return acts
    return [Remark(Topic.SHOP, entry), *(act for act in acts if general and act not in general)]


def _closest(
    text: str, shop: ShopSettings, of_entry: float, of_text: float, *, fixed: bool = True
) -> str | None:
    """The entry that shares most words with a text, if those make the given shares of each."""
    entries = [entry for entry in shop.answers if fixed or entry not in TOPICS]
    said, found = set(telling(text) if entries else ()), []
    for entry in entries:
        own = set(telling(entry.replace("_", " ")))
        shared = len(own & said)
        if shared and shared >= of_entry * len(own) and shared >= of_text * len(said):
            found.append((shared, shared / len(own), entry))
    return max(found)[2] if found else None
