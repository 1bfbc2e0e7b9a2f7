import pytest

from shopwalker.state import Bind, Exclude, Forget, Like, OverrideReset, Reject

BOOTS = Bind("category", "boots")


def titles(engine, *turns, profile=None):
    session = engine.start(profile)
    return [[product.title for product in session.apply(acts).products] for acts in turns][-1]


def test_the_prior_orders_what_evidence_cannot(shop):
    engine = shop({"title": "Elm Boots", "rating_number": 3}, {"title": "Oak Boots", "rating_number": 300})
    assert titles(engine, [BOOTS]) == ["Oak Boots", "Elm Boots"]


def test_an_exclusion_filters_the_whole_family_and_trims_but_not_imitations(shop):
    trimmed = {"title": "Trimmed Boots", "features": ["Canvas with leather trim"]}
    engine = shop("Suede Boots", "Faux Leather Boots", trimmed)
    assert titles(engine, [BOOTS, Exclude("material", "leather")]) == ["Faux Leather Boots"]


def test_a_later_narrower_wish_is_an_exception_to_an_exclusion(shop):
    engine = shop("Suede Boots", "Leather Boots")
    assert titles(engine, [BOOTS, Exclude("material", "leather")], [Bind("material", "suede")]) == [
        "Suede Boots"
    ]


def test_excluded_words_spare_a_listing_that_denies_them(shop):
    engine = shop("Cream with Parabens", "Paraben Free Cream", "Cream, No Parabens")
    shown = titles(engine, [Bind("text", "cream"), Exclude("text", "parabens")])
    assert sorted(shown) == ["Cream, No Parabens", "Paraben Free Cream"]


def test_a_missing_price_is_no_violation_but_ranks_below_a_confirmed_one(shop):
    engine = shop("Ash Boots", {"title": "Elm Boots", "price": 50}, {"title": "Oak Boots", "price": 90})
    products = engine.start().apply([BOOTS, Bind("budget", "..80")]).products
    assert [product.title for product in products] == ["Elm Boots", "Ash Boots"]
    assert products[0].why.meets == ("boots", "under $80")
    assert products[1].why.unconfirmed == ("under $80",)


def test_a_filter_that_leaves_nothing_is_relaxed_and_the_reply_says_so(shop):
    engine = shop(
        {"title": "Elm Boots", "price": 90},
        {"title": "Oak Boots", "price": 40},
        {"title": "Socks", "price": 3},
    )
    reply = engine.start().apply([BOOTS, Bind("budget", "..5")])
    assert reply.products[0].title == "Oak Boots"
    assert reply.products[0].why.misses == ("under $5",)
    assert "relaxed “under $5”" in reply.message


@pytest.mark.parametrize(("must", "count"), [(True, 1), (False, 2)])
def test_while_browsing_only_a_must_filters(shop, must, count):
    shown = titles(shop("Blue Boots", "Red Boots"), [Bind("color", "red", must=must)])
    assert (shown[0], len(shown)) == ("Red Boots", count)


def test_hard_facts_filter_when_buying(shop):
    engine = shop("Women's Blue Boots", "Women's Red Boots", "Men's Red Boots", "Women's Red Hat")
    assert titles(engine, [BOOTS, Bind("color", "red"), Bind("audience", "women")]) == ["Women's Red Boots"]


def test_a_colour_prefers_itself_then_its_family(shop):
    shown = titles(shop("Red Boots", "Blue Boots", "Navy Boots"), [Bind("color", "navy")])
    assert shown == ["Navy Boots", "Blue Boots", "Red Boots"]


def test_another_size_system_is_unconfirmed_and_another_size_misses(shop):
    engine = shop(*({"title": f"Dress {size}", "details": {"Size": size}} for size in ("10", "38", "8")))
    products = engine.start().apply([Bind("size", "8", must=True)]).products
    assert [(p.title, p.why.unconfirmed) for p in products] == [("Dress 8", ()), ("Dress 38", ("size 8",))]


def test_meeting_one_alternative_misses_no_other(shop):
    reply = shop("Red Boots", "Blue Boots").start().apply([Bind("color", "red"), Bind("color", "blue")])
    assert {(p.why.meets, p.why.misses) for p in reply.products} == {(("red",), ()), (("blue",), ())}


def test_a_retracted_fact_is_weak_evidence_and_a_forgotten_one_none(shop):
    engine, red = shop("Blue Boots", "Red Boots"), [BOOTS, Bind("color", "red")]
    assert titles(engine, red, [OverrideReset()])[0] == "Red Boots"
    assert titles(engine, red, [Forget("color")])[0] == "Blue Boots"


def test_a_profile_breaks_ties_and_never_beats_the_request(shop):
    engine = shop("Blue Boots", "Red Boots")
    profile = {"preferences": [{"attribute": "color", "value": "red"}]}
    assert titles(engine, [BOOTS], profile=profile)[0] == "Red Boots"
    assert titles(engine, [BOOTS, Bind("color", "blue", 0.5)], profile=profile)[0] == "Blue Boots"


@pytest.mark.parametrize(
    ("words", "title"),
    [
        ("jump suit", "Velvet Jumpsuit"),
        ("barstool", "Tall Bar Stool"),
        ("8 ounce", "Tea 8oz"),
        ("racks", "Bike Rack"),
    ],
)
def test_words_match_however_a_listing_joins_or_shortens_them(shop, words, title):
    engine = shop("Plain Thing 8", "Velvet Jumpsuit", "Tall Bar Stool", "Tea 8oz", "Bike Rack")
    assert titles(engine, [Bind("text", words)])[0] == title


def test_an_item_outranks_its_accessories(shop):
    assert titles(shop("Kayak Rack", "Sturdy Touring Sea Kayak"), [Bind("text", "kayak")])[0].endswith(
        "Kayak"
    )


def test_liking_draws_similar_products_and_rejecting_removes_one(shop):
    engine = shop("Alpine Trail Boots", "City Boots", "Alpine Summit Boots", *["Hat"] * 9)
    assert titles(engine, [BOOTS], [Like("p0")])[:3] == [
        "Alpine Trail Boots",
        "Alpine Summit Boots",
        "City Boots",
    ]
    assert "City Boots" not in titles(engine, [BOOTS], [Reject("p1")])


def test_the_named_terms_add_up_to_the_score(demo):
    session = demo.start()
    session.say("waterproof boots for women, no leather, with a cushioned footbed")
    for product in session.explain()["products"]:
        assert {"prior", "facets", "text"} <= set(product["terms"])
        assert sum(product["terms"].values()) == pytest.approx(product["score"], abs=0.01)
