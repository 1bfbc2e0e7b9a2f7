"""Questions about products, the cart, several needs, and doubt."""

import pytest
from attrs import evolve

from shopwalker.language import Listed, Reader
from shopwalker.language.doubt import READINGS
from shopwalker.state import (
    Accept,
    AddToCart,
    Asked,
    ChangeCart,
    Compare,
    Inquire,
    Recall,
    Remark,
    RemoveFromCart,
    Stock,
    Survey,
    Topic,
    Unclear,
)


def needs(talk):
    return [(need["status"], {f["value"] for f in need["facts"]}) for need in talk.state.snapshot()["needs"]]


@pytest.mark.parametrize(
    ("said", "product", "about", "value"),
    [
        ("does it come in green?", "p1", "color", "green"),
        ("could you tell me the brand?", "p1", "brand", ""),
        ("what is the second one made of?", "p2", "material", ""),
        ("how much is the suede one", "p2", "budget", ""),
        ("is the rain boot heavy?", "p3", "", ""),
    ],
)
def test_a_question_is_about_one_product_and_answers_no_pending_one(talk, said, product, about, value):
    [act] = talk.say("boots").note(Asked("material", ("wool", "nylon"))).say(said).acts
    assert evolve(act, words="") == Inquire(product, about, value)


@pytest.mark.parametrize(
    ("said", "act"),
    [
        ("which is cheaper, the first or the last one?", Compare(("p1", "p3"), "budget")),
        ("compare the first two", Compare(("p1", "p2"))),
        ("which brands of hats do you carry?", Survey("brand", "hats")),
        ("what do you sell?", Survey("category")),
    ],
)
def test_comparisons_and_the_range(talk, said, act):
    assert [evolve(each, words="") for each in talk.say("boots", said).acts] == [act]


@pytest.mark.parametrize(
    ("said", "act"),
    [
        ("make that three", ChangeCart("p2", quantity=3)),
        ("change it to a large", ChangeCart("p2", to="large")),
        ("take it out of my basket", RemoveFromCart("p2")),
        ("please empty my cart", RemoveFromCart()),
        ("what is my total?", Remark(Topic.CART)),
        ("I'd like to check out now", Remark(Topic.CHECKOUT)),
    ],
)
def test_the_cart_is_filled_changed_and_read_back(talk, said, act):
    talk.say("boots", "I'll take two of the second one in medium")
    assert talk.acts == [Accept("p2"), AddToCart("p2", "medium", 2)]
    assert talk.say(said).acts == [act]


@pytest.mark.parametrize("said", ["Large", "a large please", "the second one"])
def test_the_answer_to_which_variant_is_the_pending_act_again(talk, said):
    pending = AddToCart("p2", quantity=2, stock=Stock.OPEN, choices=("Small", "Large"))
    talk.say("boots").dialogue = talk.dialogue.hear("", [pending])
    [act] = talk.say(said).acts
    assert (act.product, act.variant.lower(), act.quantity) == ("p2", "large", 2)


def test_each_need_gets_its_own_wishes_and_can_be_returned_to_or_dropped(talk):
    talk.say("a black hat and a wool scarf, plus some gloves")
    assert needs(talk) == [
        ("in focus", {"black", "hat"}),
        ("waiting", {"wool", "scarf"}),
        ("waiting", {"gloves"}),
    ]
    assert talk.say("back to the scarf, in red").facts == {"wool", "scarf", "red"}
    assert len(needs(talk.say("forget the gloves"))) == 2


def test_a_kind_instead_opens_no_need(talk):
    assert needs(talk.say("a hat", "a scarf instead")) == [("in focus", {"scarf"})]


@pytest.fixture
def named(vocabulary):
    titles = {"halden": ("h1",), "halden lamp": ("h1",)}
    shop = evolve(
        vocabulary,
        coded=lambda text: ("h1",) * (text in ("hl-2040-b", "7731")),
        named=lambda phrase: titles.get(phrase, ()),
        frequency=lambda word: 2 * (word in ("halden", "lamp")),
    )
    return Reader(shop)


@pytest.mark.parametrize("said", ["HL-2040-B", "sku 7731", "halden lamp"])
def test_a_code_or_a_name_calls_its_product_up_and_is_no_price(named, said):
    acts = named.read(said).acts
    assert Recall("h1") in acts and not any(getattr(act, "attribute", "") == "budget" for act in acts)


def test_a_product_off_the_page_is_asked_about_by_name(named):
    [act] = named.read("how tall is the Halden lamp?", page=[Listed("p1", "Desk Light")]).acts
    assert act.product == "h1"


def test_a_number_that_answers_nothing_changes_nothing_and_its_readings_are_sure(talk):
    [act] = talk.say("boots under $80", "7").acts
    assert act == Unclear(("A price under 7", "Size 7")) and talk.state.budget.max == 80
    assert talk.say("Size 7").facts == {"boots", "7"} and talk.say("A price under 7").state.budget.max == 7


@pytest.mark.parametrize(("move", "said"), READINGS.items())
def test_every_reading_that_may_be_offered_is_read_as_its_move(talk, reader, move, said):
    state = talk.say("boots", "I'll take the first one").note(Asked("color")).state
    [clause] = reader.framed(said.format("red"), state, [Listed("p1", "Boot", 9.0)]).clauses
    assert clause.move is move and clause.moves[move] > 0.6


@pytest.mark.parametrize(
    ("said", "act"),
    [
        ("sorry, I meant large", ChangeCart("p2", to="large")),
        ("actually just one", ChangeCart("p2", quantity=1)),
    ],
)
def test_a_correction_after_adding_amends_the_line(talk, said, act):
    assert talk.say("boots", "I'll take two of the second one in medium", said).acts == [act]


def test_having_a_thing_already_ends_its_need(talk):
    assert needs(talk.say("a hat", "I also need a belt", "actually I already have a belt")) == [
        ("in focus", {"hat"})
    ]


def test_a_remark_beside_a_question_is_no_wish(talk):
    assert talk.say("boots", "Lovely suede! How much is the second one?").facts == {"boots"}
