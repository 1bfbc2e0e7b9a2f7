"""Acts and states in a shopper's terms, for a reviewer who has not read the code."""

from attrs import asdict

from shopwalker.fst.report import Name
from shopwalker.state import (
    Act,
    Asked,
    Bind,
    Demote,
    EndOfMessage,
    Exhaust,
    NeedStatus,
    Phase,
    ProductStatus,
    QuestionStatus,
    SlotStatus,
    Source,
    Status,
    acts,
)
from shopwalker.state.schema import OPEN_QUESTION

_STATES = (
    (Status.ABSENT, "not mentioned, or forgotten"),
    (Status.SOFT, "a preference: it lifts the products that have it"),
    (Status.HARD, "a requirement: products that meet it come first"),
    (Status.EXCLUDED, "ruled out: products that have it are kept away"),
    (Status.CONTRADICTED, "both ruled out and asked for, so the assistant asks which holds"),
    (Status.RETRACTED, "taken back: no longer asked for, and kept only as a faint hint"),
    (SlotStatus.OPEN, "the assistant may ask about it"),
    (SlotStatus.ASKED, "the assistant has asked about it"),
    (SlotStatus.FILLED, "the shopper has named a value"),
    (SlotStatus.DECLINED, "any value will do, so it is never asked about"),
    (SlotStatus.EXHAUSTED, "the shopper has no more to say on it, so it is not asked about"),
    (Phase.OPENING, "nothing has been asked for yet"),
    (Phase.BROWSING, "the shopper is looking around"),
    (Phase.BUYING, "the shopper knows what they want"),
    (Phase.CONTRADICTION, "the assistant waits to hear which of two statements holds"),
    (Phase.EXPLORING, "no question is left, so the assistant only shows pages"),
    (Phase.CLOSED, "the shopper has chosen"),
    (NeedStatus.NONE, "nothing is being shopped for under this number"),
    (NeedStatus.IN_FOCUS, "it is being searched for now"),
    (NeedStatus.WAITING, "it is put aside, with all that was said of it"),
    (NeedStatus.MET, "a product was chosen for it"),
    (NeedStatus.DROPPED, "it is no longer wanted"),
    (QuestionStatus.NONE, "the assistant waits for no answer"),
    (QuestionStatus.ASKED, "the assistant waits for the answer to a question"),
    (QuestionStatus.OFFERED, "the assistant has offered to keep a replaced value too"),
    (QuestionStatus.WHICH_HOLDS, "the assistant asks which of two statements holds"),
    (QuestionStatus.WHICH_VARIANT, "the assistant asks which size or color to put in the cart"),
    (ProductStatus.UNSEEN, "it counts as not yet shown"),
    (ProductStatus.SHOWN, "it has been on a page"),
    (ProductStatus.DISCUSSED, "the shopper has asked about it or named it"),
    (ProductStatus.LIKED, "the shopper wants more like it"),
    (ProductStatus.REJECTED, "turned down, and kept off the page"),
    (ProductStatus.IN_CART, "it is in the cart"),
)
_SUBJECTS = {
    "fact": "the {attribute} {value}",
    "slot": "the topic of {attribute}",
    "phase": "the conversation",
    "need": "search {attribute}",
    "question": "the assistant's question",
    "product": "the product {value}",
}
_ACTS: dict[type, str] = {
    acts.Demote: "The shopper is less sure of the {attribute} {value}.",
    acts.Forget: "The shopper takes back the {attribute} {value}.",
    acts.Withdraw: "The shopper gives up the {attribute} {value}.",
    acts.Exclude: "The shopper rules out the {attribute} {value}.",
    acts.Lift: "The shopper says that the {attribute} {value} is fine after all.",
    acts.OverrideReset: 'The shopper says "ignore my earlier preference".',
    acts.Decline: "The shopper says that any {attribute} will do.",
    acts.Exhaust: "The shopper has no more to say on {attribute}.",
    acts.Restart: "The shopper starts over.",
    acts.Undo: "The shopper takes back the last message.",
    acts.Accept: "The shopper chooses the product {product}.",
    acts.Like: "The shopper wants more like the product {product}.",
    acts.Reject: "The shopper turns down the product {product}.",
    acts.Recall: "The shopper names the product {product}.",
    acts.Sort: "The shopper wants the order changed to {order}.",
    acts.Reconsider: "The shopper wants to see again what was passed over.",
    acts.Remark: "The shopper makes a remark ({topic}).",
    acts.OpenNeed: "The shopper wants another thing as well.",
    acts.FocusNeed: "The shopper goes back to search {need}.",
    acts.DropNeed: "The shopper gives up search {need}.",
    acts.Inquire: "The shopper asks about the product {product}.",
    acts.Compare: "The shopper compares the products {products}.",
    acts.Survey: "The shopper asks what the shop has in {about}.",
    acts.Unclear: "The shopper says something unclear.",
    acts.AddToCart: "The shopper asks for {quantity} of the product {product} {variant} in the cart.",
    acts.ChangeCart: "The shopper changes the cart's line of the product {product}.",
    acts.RemoveFromCart: "The shopper takes {product} {variant} out of the cart.",
    acts.Signal: 'The shop sends its own input "{input}" to the {machine} {attribute} {value}.',
    acts.Estimate: "The assistant judges the shopper to be {intent}.",
    acts.Asked: "The assistant asks about {attribute}.",
    acts.Offered: "The assistant offers to keep the {attribute} {value} too.",
    acts.Shown: "The assistant shows the products {products}.",
}


def meaning(state: str) -> str:
    """Of a stock state. Two machines may spell one alike, so it goes by identity."""
    return next((words for known, words in _STATES if known is state), "")


def subject(name: Name) -> str:
    machine, attribute, value = name
    return _SUBJECTS[machine].format(attribute=attribute, value=value)


def gloss(act: Act) -> str:
    match act:
        case Bind(attribute, value, source=Source.PROFILE):
            return f"The shopper's profile leans to the {attribute} {value}."
        case Bind(attribute, value):
            verb = "requires" if act.must or act.confidence >= act.hard_from else "would like"
            who = "In answer, the shopper" if act.source is Source.ANSWERED else "The shopper"
            return f"{who} {verb} the {attribute} {value}."
        case Demote(attribute, value, decay=True):
            return f"The {attribute} {value} has gone unmentioned for a while."
        case Asked(attribute) if attribute == OPEN_QUESTION:
            return "The assistant asks what else matters."
        case Exhaust(attribute) if attribute == OPEN_QUESTION:
            return "The shopper has nothing more to add."
        case EndOfMessage():
            return "The message ends."
    parts = {
        name: ", ".join(each) if isinstance(each, tuple | list) else each or ""
        for name, each in asdict(act).items()
    }
    return " ".join(_ACTS[type(act)].format_map(parts).split()).replace(" .", ".")
