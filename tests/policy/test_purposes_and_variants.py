"""Short visits to a shop whose products come in sizes and state their limits. All is model-written."""

import pytest

from shopwalker import Config, Engine

SHOP = """id,title,category,tags,description,size,price,stock
matt,Matt Paint,Paint,vegan,Covers in one coat. Not suitable for bathrooms.,1 L,10,5
matt,Matt Paint,Paint,,,2.5 L,22,5
matt,Matt Paint,Paint,,,5 L,40,0
silk,Silk Paint,Paint,,Wipes clean.,,15,5
tray,Paint Tray,Trays,,Roller not included.,,3,5
roller,Foam Roller,Rollers,,For ceilings.,,6,5
ladder,Loft Ladder,Ladders,,Arrives assembled.,Regular,90,5
ladder,Loft Ladder,Ladders,,,Tall,120,5
hooks,Picture Hooks,Hooks,,12 brass hooks.,,4,5
kit,Junior Painting Kit,Kits,,Ages 5+.,,8,5
first,First Painting Kit,Kits,,Ages 18m+.,,9,5
putty,Window Putty,Fillers,,Contains linseed.,,3,5
knife,Putty Knife,Knives,,A 40 mm blade. Requires a handle grip (not included).,,4,5
damp,Damp Seal,Sealers,,Stops mould.,,9,0
"""


@pytest.fixture(scope="module")
def visit(tmp_path_factory, _own_cache):
    path = tmp_path_factory.mktemp("decorating") / "shop.csv"
    path.write_text(SHOP)
    engine = Engine.open(path, Config(strict=True))

    def visit(messages):
        session = engine.start()
        return [session.say(message) for message in messages.split(" // ")][-1]

    return visit


def cart(reply):
    return [(line.product, line.variant, line.quantity) for line in reply.cart.lines]


def test_a_product_that_is_not_for_the_purpose_comes_last_with_its_own_words(visit):
    reply = visit("paint for my bathroom")
    assert [product.id for product in reply.products[: reply.fitting]] == ["silk", "matt"]
    assert "the listing for Matt Paint says “Not suitable for bathrooms.”" in reply.message


def test_the_reply_says_when_none_that_fits_speaks_of_the_purpose(visit):
    assert "None of their listings mentions “ceilings”." in visit("paint for ceilings").message
    assert "mention" not in visit("a roller for ceilings").message


def test_a_child_is_shown_first_what_it_is_old_enough_for(visit):
    reply = visit("a painting kit for my 2 year old")
    assert [product.id for product in reply.products[:2]] == ["first", "kit"]
    assert "Junior Painting Kit says “Ages 5+.”" in reply.message and "18m" not in reply.message
    assert "Note" not in visit("a painting kit for my 6 year old").message


def test_a_kind_that_has_only_what_was_ruled_out_is_not_called_unconfirmed(visit):
    assert "no putty without “linseed”, which you ruled out" in visit("putty, no linseed").message


@pytest.mark.parametrize("again", ["any other ladders?", "what ladders do you have?", "your cheapest ladder"])
def test_asking_again_after_a_dead_end_gives_up_what_the_shop_lacks(visit, again):
    reply = visit(f"a telescopic ladder // {again}")
    assert (reply.fitting, reply.products[0].id) == (1, "ladder")


@pytest.mark.parametrize(
    "messages",
    [
        "a telescopic ladder // the ladder should be under $100",
        "vegan paint under $2 // your cheapest paint",
        "vegan paint // any other paint?",
        "silk paint // is it similar to the matt paint?",
    ],
)
def test_a_wish_is_not_given_up_unless_it_was_the_dead_end(visit, messages):
    assert "dropped" not in visit(messages).message


def test_any_brand_takes_back_one_that_the_shop_lacks(visit):
    assert visit("a ladder by Werner").fitting == 0
    assert visit("a ladder by Werner // any brand is fine").fitting == 1


def test_the_price_of_a_thing_in_the_cart_comes_with_the_total(visit):
    assert "Your cart comes to $12." in visit("picture hooks // add 3 // how much is that?").message
    assert "cart" not in visit("picture hooks // add it // how much is that?").message


def test_a_thing_for_it_is_another_kind(visit):
    reply = visit("silk paint // and a roller for it")
    assert reply.products[0].id == "roller" and "mention" not in reply.message


def test_mere_words_give_no_count_and_may_find_only_what_is_sold_out(visit):
    assert "Damp Seal is sold out" in visit("something for mold").message
    assert visit("something for ceilings, under $20").message.startswith("Of the products under $20, ")


def test_a_degree_picks_among_the_variants_in_stock(visit):
    reply = visit("matt paint // the biggest tin")
    assert (reply.products[0].id, reply.products[0].price) == ("matt", 22)
    assert cart(visit("matt paint // the biggest tin // add it")) == [("matt", "2.5 L", 1)]


def test_a_price_is_that_of_the_variant_wished_for(visit):
    assert "costs $22." in visit("matt paint, 2.5 litres // how much is a tin?").message
    assert "$10 to $22" in visit("matt paint, 2.5 litres // how much is it in all sizes?").message


@pytest.mark.parametrize(
    ("messages", "lines"),
    [
        ("picture hooks // add 2 to my basket", [("hooks", None, 2)]),
        ("a paint tray // add it // and the foam roller.", [("tray", None, 1), ("roller", None, 1)]),
        ("a ladder // add both", []),
        ("picture hooks // add it // add another for my son", [("hooks", None, 2)]),
        ("matt paint // is it vegan? // add the small one", [("matt", "1 L", 1)]),
        ("a paint tray // add it // and the foam roller, tell me about it", [("tray", None, 1)]),
        ("matt paint // my room is big // add it", []),
        ("matt paint under $20 // the biggest tin // add it", [("matt", "1 L", 1)]),
        ("a tall ladder // add it", [("ladder", "Tall", 1)]),
        ("a tall ladder // add it // sorry, I meant regular", [("ladder", "Regular", 1)]),
        ("a paint tray // is it sturdy? // add one of those rollers", [("roller", None, 1)]),
    ],
)
def test_the_cart_gets_what_was_named_or_nothing(visit, messages, lines):
    assert cart(visit(messages)) == lines


@pytest.mark.parametrize(
    ("messages", "verdict", "source"),
    [
        ("a paint tray // do I need a roller?", "value", "Roller not included."),
        ("a ladder // do I have to assemble it?", "value", "Arrives assembled."),
        ("a putty knife // how wide is it?", "unknown", "A 40 mm blade."),
        ("a putty knife // do I need a grip?", "yes", "Requires a handle grip (not included)."),
        ("matt paint // is it ok with vegan?", "unknown", None),
        ("is the Damp Seal coming back?", "unknown", None),
        ("matt paint // and is it vegan too?", "yes", "vegan"),
        ("picture hooks // how many in a pack?", "value", "12 brass hooks."),
        ("a ladder // do you have a discount code?", "unknown", None),
    ],
)
def test_an_answer_claims_no_more_than_the_listing(visit, messages, verdict, source):
    assert [(answer.verdict, answer.source) for answer in visit(messages).answers] == [(verdict, source)]
