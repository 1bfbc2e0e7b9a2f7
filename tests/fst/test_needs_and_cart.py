"""The need, question and product machines, in conversations that state their own outcome."""

import pytest

from shopwalker.fst import Dialogue
from shopwalker.state import (
    Accept,
    AddToCart,
    Asked,
    Bind,
    ChangeCart,
    Compare,
    Decline,
    DropNeed,
    Exclude,
    FocusNeed,
    Inquire,
    Offered,
    OpenNeed,
    Recall,
    Reject,
    Remark,
    RemoveFromCart,
    Restart,
    Shown,
    Source,
    Stock,
    Survey,
    Topic,
    Undo,
)

HELMET, LOCK, LIGHT = (Bind("category", kind) for kind in ("helmet", "lock", "light"))
RED, LEATHER, NO_LEATHER = Bind("color", "red"), Bind("material", "leather"), Exclude("material", "leather")
GREEN = Bind("color", "green", 0.3, source=Source.PROFILE)
OPEN_VARIANT = AddToCart("p1", stock=Stock.OPEN, choices=["S", "M"])
ASIDES = [
    Remark(Topic.THANKS),
    Remark(Topic.NOT_UNDERSTOOD),
    Inquire("p1", "color", "red"),
    Compare(["p1", "p2"]),
    Survey("brand"),
]


def talk(*messages, dialogue=None):
    dialogue = dialogue or Dialogue()
    for acts in messages:
        dialogue = dialogue.hear("", acts)
    return dialogue


def needs(dialogue):
    return [
        (need["status"], [f["value"] for f in need["facts"]]) for need in dialogue.state.snapshot()["needs"]
    ]


def cart(*messages):
    return [
        (line["product"], line["variant"], line["quantity"])
        for line in talk(*messages).state.snapshot()["cart"]
    ]


def test_the_first_wish_opens_a_need_and_a_greeting_does_not():
    assert needs(talk([Remark(Topic.GREETING)])) == []
    assert needs(talk([HELMET])) == [("in focus", ["helmet"])]


def test_a_new_need_starts_with_the_profile_and_the_exclusions_alone():
    first = [HELMET, RED, NO_LEATHER, Bind("budget", "..80"), Decline("size")]
    dialogue = talk(first, [OpenNeed(), LOCK], dialogue=Dialogue().open([GREEN]))
    assert needs(dialogue) == [
        ("waiting", ["helmet", "red", "leather"]),
        ("in focus", ["leather", "green", "lock"]),
    ]
    snapshot = dialogue.state.snapshot()
    assert (snapshot["budget"]["max"], snapshot["declined"]) == (None, [])
    assert (snapshot["needs"][0]["budget"]["max"], snapshot["needs"][0]["declined"]) == (80, ["size"])


def test_going_back_finds_a_need_and_its_page_intact():
    first = talk([HELMET, RED]).note([Shown(["p1"])])
    back = talk([OpenNeed(), LOCK], [Exclude("color", "red")], [FocusNeed(1)], dialogue=first).state
    assert (back.facts, back.browsing.page) == (first.state.facts, ("p1",))


@pytest.mark.parametrize("opening", [[], [OpenNeed()]])
def test_of_several_needs_in_one_message_the_first_has_the_focus(opening):
    dialogue = talk([*opening, HELMET, OpenNeed(), LOCK, RED, OpenNeed(), LIGHT])
    assert needs(dialogue) == [("in focus", ["helmet"]), ("waiting", ["lock", "red"]), ("waiting", ["light"])]


def test_a_wish_for_the_need_in_focus_does_not_keep_it_there():
    assert needs(talk([HELMET], [RED, OpenNeed(), LOCK])) == [
        ("waiting", ["helmet", "red"]),
        ("in focus", ["lock"]),
    ]


def test_the_dialogue_closes_when_no_need_is_waiting():
    one = talk([HELMET, OpenNeed(), LOCK], [Accept("p1")])
    assert (needs(one), one.state.phase) == ([("met", ["helmet"]), ("waiting", ["lock"])], "browsing")
    assert one.state.wanted()[0].value == "helmet"
    assert talk([FocusNeed(2)], [Accept("p2")], dialogue=one).state.phase == "closed"
    assert talk([DropNeed(2)], dialogue=one).state.phase == "closed"


def test_choosing_from_an_earlier_page_meets_that_pages_need():
    dialogue = talk([OpenNeed(), LOCK], [Accept("p1")], dialogue=talk([HELMET]).note([Shown(["p1"])]))
    assert needs(dialogue) == [("met", ["helmet"]), ("in focus", ["lock"])]


def test_a_change_of_wish_in_one_need_leaves_anothers_page_its_own():
    first = talk([HELMET]).note([Shown(["p1"])])
    dialogue = talk([OpenNeed(), LOCK, RED], [Bind("color", "blue")], [Accept("p1")], dialogue=first)
    assert [status for status, _ in needs(dialogue)] == ["met", "in focus"]


def test_a_dropped_need_leaves_the_list():
    assert needs(talk([HELMET], [OpenNeed(), LOCK], [DropNeed()])) == [("in focus", ["helmet"])]
    assert needs(talk([HELMET, NO_LEATHER], [DropNeed()], [LOCK])) == [("in focus", ["leather", "lock"])]


def test_an_eleventh_need_is_refused_and_its_wishes_touch_no_other(demo):
    session = demo.start()
    for number in range(10):
        session.apply([OpenNeed(), Bind("category", f"thing {number}")])
    before = session.snapshot()["needs"]
    assert "10" in session.apply([OpenNeed(), LOCK]).message
    assert session.snapshot()["needs"] == before


def test_a_contradiction_waits_with_its_need():
    away = talk([HELMET, NO_LEATHER], [LEATHER], [OpenNeed(), LOCK])
    assert (away.state.phase, away.state.fact("material", "leather").status) == ("browsing", "excluded")
    assert talk([FocusNeed(1)], dialogue=away).state.asking.status == "which holds"


@pytest.mark.parametrize("aside", ASIDES)
@pytest.mark.parametrize(
    ("said", "own", "pending"),
    [
        ([], [Asked("size")], "asked"),
        ([], [Offered("color", "blue")], "offered"),
        ([LEATHER], [], "which holds"),
        ([Accept("p1"), OPEN_VARIANT], [], "which variant"),
    ],
)
def test_an_aside_leaves_the_pending_question_and_a_wish_ends_it(aside, said, own, pending):
    asked = talk([HELMET, NO_LEATHER], said).note([Shown(["p1"]), *own])
    after = talk([aside], [aside], dialogue=asked)
    assert after.state.asking.status == pending
    assert (after.state.facts, after.state.browsing.page) == (asked.state.facts, ("p1",))
    assert talk([RED], dialogue=after).state.asking.status == "none"


@pytest.mark.parametrize("topic", [Topic.FAREWELL, Topic.CHECKOUT])
def test_leaving_ends_the_pending_question(topic):
    assert talk([Remark(topic)], dialogue=talk([HELMET]).note([Asked("size")])).state.question is None


def test_naming_a_rejected_product_calls_it_back():
    browsing = talk([Reject("p1")], [Recall("p1")]).state.browsing
    assert (browsing.rejected, browsing.named, browsing.discussed) == (set(), "p1", "p1")


S, M = AddToCart("p1", "S", 2, "sku-s", 10.0), AddToCart("p1", "M")
CARTS = {
    "a line is one variant": ([[S], [M], [S]], [("p1", "S", 4), ("p1", "M", 1)]),
    "a quantity changes": ([[S], [ChangeCart("p1", quantity=5)]], [("p1", "S", 5)]),
    "none is a removal": ([[S], [ChangeCart("p1", quantity=0)]], []),
    "a changed variant joins its like": ([[S, M], [ChangeCart("p1", "S", to="M")]], [("p1", "M", 3)]),
    "one variant is taken out": ([[S, M], [RemoveFromCart("p1", "S")]], [("p1", "M", 1)]),
    "everything is taken out": ([[S, AddToCart("p2")], [RemoveFromCart()]], []),
    "a line holds 99": ([[S], [AddToCart("p1", "S", 98)], [AddToCart("p1", "S", 97)]], [("p1", "S", 99)]),
    "what is sold out or open stays out": (
        [[OPEN_VARIANT], [AddToCart("p1", "L", stock=Stock.SOLD_OUT)]],
        [],
    ),
    "a restart keeps it": ([[HELMET, S], [Restart()]], [("p1", "S", 2)]),
    "turning a product down keeps it": ([[S], [Reject("p1")]], [("p1", "S", 2)]),
    "an undo takes a line back": ([[S], [M], [Undo()]], [("p1", "S", 2)]),
}


@pytest.mark.parametrize(("messages", "expected"), CARTS.values(), ids=CARTS)
def test_the_cart(messages, expected):
    assert cart(*messages) == expected


def test_the_cart_holds_fifty_lines():
    dialogue = talk([AddToCart(f"p{number}") for number in range(51)])
    assert (len(dialogue.state.cart), dialogue.state.queries) == (50, (AddToCart("p50"),))


def test_a_line_in_the_snapshot():
    line = {"product": "p1", "variant": "S", "sku": "sku-s", "quantity": 2, "price": 10.0}
    assert talk([S]).state.snapshot()["cart"] == [line]
