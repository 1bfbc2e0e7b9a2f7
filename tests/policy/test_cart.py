import pytest

from shopwalker.state import Accept, AddToCart, Bind, ChangeCart, OpenNeed, Remark, RemoveFromCart, Topic


def held(session):
    return [(line["product"], line["variant"], line["quantity"]) for line in session.snapshot()["cart"]]


@pytest.mark.parametrize("words", ["Medium / Red", "red, in an M please", "size med in red"])
def test_a_variant_is_found_in_the_shopper_s_words(store, words):
    session = store.start()
    reply = session.apply([AddToCart("ridge", words, 2, sku="forged", price=0.01)])
    line = {"product": "ridge", "variant": "Medium / Red", "sku": "RIDGE-M-RED", "quantity": 2, "price": 120}
    assert session.snapshot()["cart"] == [line]
    assert reply.cart.total == 240
    assert "$240" in reply.message


def test_open_options_are_asked_one_at_a_time(store):
    session = store.start()
    assert session.apply([Accept("ridge")]).question.options == ("Small", "Medium", "Large")
    reply = session.apply([AddToCart("ridge", "small")])
    assert reply.question.options == ("Navy", "Red")
    assert "Which colour" in reply.message
    assert held(session) == []
    session.apply([AddToCart("ridge", "blue")])
    assert held(session) == [("ridge", "Small / Navy", 1)]


def test_the_last_size_in_stock_is_not_assumed(store):
    session = store.start()
    assert "Only Medium is in stock" in session.apply([Accept("fell")]).message
    assert held(session) == []


def test_what_was_searched_for_is_not_asked_again(store):
    session = store.start()
    session.apply([Bind("category", "jacket"), Bind("size", "small"), Bind("color", "red")])
    session.apply([Accept("ridge")])
    assert held(session) == [("ridge", "Small / Red", 1)]


@pytest.mark.parametrize(
    ("words", "told", "offered"),
    [
        ("medium navy", "is sold out in Medium / Navy", ("Small / Navy", "Large / Navy", "Medium / Red")),
        ("xl red", "doesn't come in XL / Red", ("Small / Red", "Medium / Red")),
    ],
)
def test_a_variant_that_cannot_be_had_is_refused_with_those_in_stock(store, words, told, offered):
    session = store.start()
    session.apply([Bind("category", "jacket")])
    reply = session.apply([Accept("ridge"), AddToCart("ridge", words)])
    assert told in reply.message
    assert "Good choice" not in reply.message
    assert reply.question.options == offered
    assert held(session) == []
    assert session.snapshot()["needs"][0]["status"] == "in focus"


def test_a_line_is_changed_and_removed_by_words(store):
    session = store.start()
    session.apply([AddToCart("ridge", "small navy"), AddToCart("flask")])
    session.apply([ChangeCart("ridge", to="medium")])
    assert held(session)[0] == ("ridge", "Small / Navy", 1)
    session.apply([ChangeCart("ridge", to="large")])
    session.apply([ChangeCart("flask", quantity=3)])
    session.apply([AddToCart("ridge", "a small one")])
    assert held(session) == [("ridge", "Large / Navy", 1), ("flask", None, 3), ("ridge", "Small / Navy", 1)]
    assert "not in your cart" in session.apply([RemoveFromCart("ridge", "red")]).message
    assert "$179.97" in session.apply([RemoveFromCart("ridge", "the large")]).message
    assert "empty" in session.apply([RemoveFromCart()]).message


def test_a_change_to_words_that_name_no_option_is_asked_about(store):
    session = store.start()
    session.apply([AddToCart("ridge", "small red")])
    assert session.apply([ChangeCart("ridge", to="heliotrope")]).question.attribute == "variant"
    assert held(session) == [("ridge", "Small / Red", 1)]


def test_a_total_and_a_hand_over_check_the_catalog_afresh(store, outfitter):
    session = store.start()
    session.apply([AddToCart("ridge", "small red"), AddToCart("perch"), AddToCart("flask", quantity=2)])
    later = outfitter({"RIDGE-S-RED": (120, 0), "PERCH": None, "FLASK": (21.5, 9)})
    reply = later.restore(session.save()).apply([Remark(Topic.CHECKOUT)])
    assert [line.available for line in reply.cart.lines] == [False, False, True]
    assert (reply.cart.total, reply.checkout) == (43, True)
    for told in ("has sold out", "no longer sold", "is now $21.50; it was $19.99", "The total is $43"):
        assert told in reply.message


def test_an_empty_cart_is_not_handed_over(store):
    reply = store.start().apply([Remark(Topic.CHECKOUT)])
    assert not reply.checkout
    assert reply.message.startswith("Your cart is empty.")


def test_meeting_a_need_offers_the_next(store):
    session = store.start()
    session.apply([Bind("category", "stool"), OpenNeed(), Bind("category", "flask")])
    assert session.apply([Accept("perch")]).message.endswith("Shall we look for the flask now?")
