from shopwalker import Agent

OPENING = "I'm looking for Women Scarves, but I'm still exploring."


def rows(features, count):
    path = ["Women", "Scarves"]
    return [
        {"title": "Wrap", "features": features(n), "categories": path, "rating_number": count - n}
        for n in range(count)
    ]


def pages(agent, first, later):
    replies = [agent.respond("s", later if turn else first, turn + 1, 10) for turn in range(10)]
    return [[product["parent_asin"] for product in reply["recommendations"]] for reply in replies]


def test_a_few_tied_products_are_shown_one_a_turn(shop):
    shown = pages(Agent(shop(*rows(lambda n: ["Imported"], 8))), OPENING, "Show me others.")
    assert shown[:8] == [[f"p{n}"] for n in range(8)]


def test_many_tied_products_are_all_covered_by_turn_ten_with_the_likeliest_on_top(shop):
    shown = pages(Agent(shop(*rows(lambda n: ["Imported"], 60))), OPENING, "Show me others.")
    assert sorted(id for page in shown for id in page) == sorted(f"p{n}" for n in range(60))
    assert [page[0] for page in shown[:3]] == ["p0", "p1", "p2"]


def test_the_page_stays_narrow_while_an_answer_will_tell_products_apart(shop):
    reply = Agent(shop(*rows(lambda n: [f"Pattern {n}"], 60))).respond("s", OPENING, 1, 10)
    assert (len(reply["recommendations"]), reply["ask_attribute"]) == (1, "other")


def test_the_question_skips_what_every_card_would_answer_alike(shop):
    engine = shop(*rows(lambda n: ["Imported", "Hand Wash Only", f"Size {n}"], 30))
    assert Agent(engine).respond("s", OPENING, 1, 10)["ask_attribute"] == "size"
    unplanned = engine.config.changed({"policy.plan_questions": False})
    assert Agent(engine, unplanned).respond("s", OPENING, 1, 10)["ask_attribute"] == "other"


def test_a_product_shown_before_an_override_is_not_ruled_out(shop):
    agent = Agent(shop(*rows(lambda n: ["Imported", "Tie closure"], 5)))
    first = agent.respond("s", "I'm looking for Women Scarves. Imported", 1, 10)
    after = agent.respond("s", "Actually, ignore my earlier preference. What I need is: Imported.", 2, 10)
    assert first["recommendations"] == after["recommendations"] == [{"parent_asin": "p0"}]
