"""Nothing but the state and the turn's rows decides a reply."""

import pytest

from shopwalker import Config, Engine
from shopwalker.fst import TABLES, FactInput, Row
from shopwalker.state import (
    Accept,
    Bind,
    ChangeCart,
    Compare,
    Decline,
    DropNeed,
    Exclude,
    Inquire,
    OpenNeed,
    OverrideReset,
    Remark,
    RemoveFromCart,
    Restart,
    Status,
    Topic,
    Undo,
    Withdraw,
)

PROFILE = {"preferences": [{"attribute": "color", "value": "green"}]}
BOOTS = [Bind("category", "boots")]
DETOURS = [
    [[Decline("color")]] * 7,
    [[Bind("category", "jacket"), Bind("color", "red")], [Remark(Topic.MORE)], [Remark(Topic.THANKS)]],
    [[Exclude("material", "wool")], [Bind("material", "wool")], [OpenNeed(), Bind("category", "hat")]],
]
LATER = [BOOTS, [Remark(Topic.THANKS)], [Bind("material", "leather", 0.6)], *[[Remark(Topic.MORE)]] * 5]


def replies(engine, earlier, later):
    session = engine.start(PROFILE)
    for acts in earlier:
        session.apply(acts)
    return [session.apply(acts) for acts in later]


@pytest.mark.parametrize("detour", DETOURS)
def test_a_restart_leaves_no_trace(demo, detour):
    assert replies(demo, [*detour, [Restart()]], LATER) == replies(demo, [], LATER)


@pytest.mark.parametrize("detour", DETOURS)
@pytest.mark.parametrize("before", [[], [[Bind("audience", "women"), Bind("color", "black")]]])
def test_undone_turns_leave_no_trace(demo, before, detour):
    assert replies(demo, [*before, *detour, *[[Undo()]] * len(detour)], LATER) == replies(demo, before, LATER)


def test_an_undo_brings_back_the_page_and_the_question(demo):
    first, _, again = replies(demo, [], [BOOTS, [Bind("color", "black")], [Undo()]])
    assert (again.products, again.question) == (first.products, first.question)


def test_whoever_opens_with_particular_products_sees_just_those_and_is_asked_nothing(demo):
    ids = list(demo.catalog.ids[3:5])
    for reply in replies(demo, [], [[Compare(ids)], [Inquire(ids[1], "budget")]]):
        assert ([product.id for product in reply.products], reply.question) == (ids, None)


def test_a_product_asked_about_in_the_first_words_is_what_it_means(demo):
    session = demo.start()
    session.apply([Inquire(demo.catalog.ids[3])])
    assert session.dialogue.state.browsing.discussed == demo.catalog.ids[3]


def test_a_met_need_is_asked_about_no_more(demo):
    session = demo.start()
    first = session.apply([Bind("category", "scarf"), OpenNeed(), *BOOTS]).products[0]
    assert session.apply([Accept(first.id)]).question.attribute in ("need", "variant")


def test_dropping_the_last_unmet_need_starts_no_other_search(demo):
    said = [BOOTS, [Accept()], [OpenNeed(), Bind("category", "hat")]]
    for reply in replies(demo, said, [[DropNeed()], [Remark(Topic.THANKS)]]):
        assert (reply.products, reply.question) == ((), None)


@pytest.mark.parametrize("first", [Undo(), RemoveFromCart()])
def test_a_choice_meets_the_cart_as_its_own_message_leaves_it(demo, first):
    chosen = Accept(demo.catalog.ids[0])
    [reply] = replies(demo, [BOOTS, [chosen]], [[first, chosen]])
    assert [line.quantity for line in reply.cart.lines] == [1]


def test_changing_a_line_that_the_cart_lacks_chooses_nothing(demo):
    assert replies(demo, [BOOTS], [[ChangeCart(demo.catalog.ids[0], quantity=2)]])[0].cart.lines == ()


@pytest.mark.parametrize("verb", [Exclude, Withdraw])
def test_a_value_that_was_turned_down_is_not_offered_again(demo, verb):
    said = [verb("color", "red"), Bind("color", "black")]
    assert "keep red" not in replies(demo, [[*BOOTS, Bind("color", "red")]], [said])[0].message


def test_more_after_an_undo_turns_the_page(demo):
    more = Remark(Topic.MORE)
    [undone] = replies(demo, [BOOTS, [Bind("color", "red")]], [[Undo(), more]])
    assert undone.products == replies(demo, [BOOTS], [[more]])[0].products


def test_an_aside_leaves_a_contradictions_question(demo):
    said = [
        [*BOOTS, Exclude("material", "leather")],
        [Bind("material", "leather")],
        [Remark(Topic.NOT_UNDERSTOOD)],
    ]
    _, asked, aside = replies(demo, [], said)
    assert (aside.products, aside.question) == (asked.products, asked.question)
    assert "as a wish" not in aside.message


def test_the_reply_says_what_the_rows_did(demo):
    keep = Row(Status.HARD, FactInput.OVERRIDE_RESET, Status.HARD, why="a requirement outlasts an override")
    said = [[*BOOTS, Bind("color", "black")]], [[OverrideReset()]]
    assert "aside" in replies(demo, *said)[0].message
    assert "aside" not in replies(Engine.open(None, tables=TABLES.replacing(keep)), *said)[0].message


def test_a_retracted_quote_weighs_what_the_settings_say(shop):
    def row(material, ratings):
        return {
            "title": "Loafer",
            "features": [f"100% {material}"],
            "categories": ["Women", "Shoes"],
            "rating_number": ratings,
        }

    def leader(retracted):
        session = shop(
            row("Leather", 10), row("Cotton", 20), belief__retracted=retracted, policy__seen=0
        ).start()
        assert (
            session.say("I'm looking for Women Shoes. A key requirement is: leather.").products[0].id == "p0"
        )
        return session.apply([OverrideReset()]).products[0].id

    assert (leader(0.3), leader(0.0)) == ("p0", "p1")


@pytest.fixture
def tailored(tmp_path):
    (tmp_path / "schema.toml").write_text(
        'extends = "apparel"\n[attributes.material]\nrequired = true\n[attributes.color]\ndecays = false\n'
    )
    return lambda **more: Engine.open(None, Config(schema=str(tmp_path / "schema.toml")).changed(more))


@pytest.mark.parametrize("objective", ["storefront", "benchmark"])
def test_a_required_attribute_is_asked_for_until_it_is_given_or_waived(tailored, objective):
    said = [BOOTS, [Bind("color", "black")], [Decline("material")]]
    asked = [
        reply.question and reply.question.attribute
        for reply in replies(tailored(**{"policy.objective": objective}), [], said)
    ]
    assert asked[:2] == ["material"] * 2 and asked[2] != "material"


def test_an_attribute_that_does_not_decay_stays_hard(tailored):
    session = tailored().start()
    session.apply([*BOOTS, Bind("color", "black"), Bind("material", "leather")])
    for _ in range(4):
        session.apply([Remark(Topic.MORE)])
    assert [fact["status"] for fact in session.snapshot()["facts"]] == ["hard", "hard", "soft"]
