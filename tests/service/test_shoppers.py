import time

import pytest


@pytest.fixture
def shop(service, talk, operator):
    class Shop:
        http = service()

        def visit(self, *texts, shopper="ann"):
            return talk(self.http, *texts, shopper=shopper, headers=operator)

        def known(self, shopper="ann"):
            preferences = self.http.get(f"/shoppers/{shopper}", headers=operator).json()["preferences"]
            return {each["value"] for each in preferences}

    return Shop()


@pytest.mark.parametrize(
    ("visits", "lasting"),
    [
        (["black boots"], set()),
        (["black leather boots under $90", "a black wool coat under $90"], {"black"}),
        (["a red dress", "a red dress"], set()),
        (["black boots", "a black scarf as a gift"], set()),
        (["black boots", "a black scarf for my dad"], set()),
        (["black boots", "a black dress for my sister's wedding"], {"black"}),
        (["black boots", "a black coat this time"], set()),
        (["a red shirt, I always wear cotton"], {"cotton"}),
        (["I don't always wear cotton shirts"], set()),
        (["I always wear black", "a coat, not black"], set()),
        (["I always wear black", "a red dress"], {"black"}),
        (["I always wear black", "a red dress", "a red coat"], {"red"}),
        (["I always wear black", "a coat for my wife, not black"], {"black"}),
    ],
)
def test_lasting_preferences_are_told_from_one_off_needs(shop, visits, lasting):
    for text in visits:
        shop.visit(text)
    assert shop.known() == lasting


def test_the_same_need_on_another_day_counts_again(shop, monkeypatch):
    shop.visit("a red dress")
    monkeypatch.setattr(time, "time", lambda now=time.time: now() + 86400)
    shop.visit("a red dress")
    assert shop.known() == {"red"}


def test_a_preference_is_a_weak_fact_that_the_request_beats(shop):
    shop.visit("I always wear black")
    path = shop.visit("boots")

    def colors():
        facts = shop.http.get(path).json()["facts"]
        return [(f["value"], f["status"], f["source"]) for f in facts if f["attribute"] == "color"]

    assert colors() == [("black", "soft", "profile")]
    shop.http.post(f"{path}/messages", json={"text": "I want brown"})
    assert [value for value, *_ in colors()] == ["brown"]
    assert shop.known("bob") == set()


def test_removing_a_preferences_chip_unlearns_it(shop):
    shop.visit("I always wear black")
    shop.http.post(f"{shop.visit('boots')}/removals", json={"attribute": "color", "value": "black"})
    assert shop.known() == set()


def test_a_preference_does_not_feed_itself_and_goes_with_its_conversation(shop):
    source = shop.visit("I always wear black")
    shop.visit("boots")
    shop.visit("a coat")
    shop.http.delete(source)
    assert shop.known() == set()


def test_deleting_a_shopper_deletes_their_conversations_and_nobody_elses(shop, operator):
    paths = [shop.visit("I always wear black", shopper=shopper) for shopper in ("shop/ann", "bob")]
    assert shop.http.delete("/shoppers/shop/ann", headers=operator).status_code == 204
    assert (shop.known("shop/ann"), shop.known("bob")) == (set(), {"black"})
    assert [shop.http.get(path).status_code for path in paths] == [404, 200]
