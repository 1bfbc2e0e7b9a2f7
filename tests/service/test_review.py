"""What the review's routes give for stored conversations."""

import json

import pytest
from fastapi.testclient import TestClient

from shopwalker import Engine, Session
from shopwalker.service.api import review_app, shop_app
from shopwalker.service.conversations import Conversations
from shopwalker.service.review.stored import StoredConversations
from shopwalker.service.settings import ServiceSettings
from shopwalker.service.store import open_store


@pytest.fixture
def conversations(tmp_path):
    """Makes the conversations of one store, on a catalog of boots with these ids, or on the demo's."""

    def conversations(*ids):
        rows = [
            {"parent_asin": id, "title": f"Boots {id}", "categories": ["Boots"], "price": 20 + 30 * i}
            for i, id in enumerate(ids)
        ]
        (catalog := tmp_path / "catalog.jsonl").write_text("\n".join(map(json.dumps, rows)))
        engine = Engine.open(catalog if ids else None)
        return Conversations(engine, open_store(str(tmp_path / "store")), ServiceSettings())

    return conversations


def reviewing(conversations, **options):
    return TestClient(review_app(StoredConversations(conversations, **options), None))


def test_review_follows_the_chosen_product_through_a_stored_conversation(service, talk, operator):
    http = service()
    talk(http, "hats")
    path = talk(http, "black boots", "I'll take the second one")
    second = http.get(f"{path}/transcript").json()["turns"][0]["reply"]["products"][1]
    overview = http.get("/sessions", headers=operator).json()
    assert [(s["hit_turn"], s["rank"], s["miss"]) for s in overview["sessions"]] == [
        (1, 2, False),
        (None, None, True),
    ]
    assert overview["metrics"][0] == {"name": "all", "count": 2, "chosen": 0.5, "turns": 1.5}
    first, _ = (turn["explain"] for turn in http.get(f"{path}/review", headers=operator).json()["turns"])
    assert (first["message"], first["target"]["id"]) == ("black boots", second["id"])


@pytest.mark.parametrize(
    ("later", "chosen"),
    [
        ([{"act": "Undo"}], "a"),
        ([{"act": "Undo"}, {"act": "Undo"}], None),
        ([{"act": "Reject", "product": "b"}], "a"),
        ([{"act": "Bind", "attribute": "color", "value": "red"}, {"act": "Undo"}], "b"),
    ],
)
def test_a_choice_that_was_taken_back_is_no_hit(conversations, talk, later, chosen):
    shop = conversations("a", "b")
    http = TestClient(shop_app(shop, None))
    path = talk(http, "boots")
    for act in [{"act": "Accept", "product": "a"}, {"act": "Accept", "product": "b"}, *later]:
        http.post(f"{path}/acts", json={"acts": [act]}).raise_for_status()
    assert reviewing(shop).get(f"{path}/review").json()["target_id"] == chosen
    assert reviewing(shop).get("/sessions").json()["sessions"][0]["miss"] is (chosen is None)


def test_history_stays_as_it_was_stored_when_the_catalog_changes(conversations, talk):
    http = TestClient(shop_app(conversations("a", "b", "c"), None))
    path = talk(http, "boots")
    reply = http.get(f"{path}/transcript").json()["turns"][0]["reply"]
    [turn] = reviewing(conversations("c", "d")).get(f"{path}/review").json()["turns"]
    assert [(p["id"], p["gone"]) for p in turn["products"]] == [
        (p["id"], p["id"] != "c") for p in reply["products"]
    ]
    assert len(turn["products"]) == 3 and turn["question"] == reply["question"] and not turn["same_catalog"]


def test_the_demo_catalog_does_not_stand_in_for_another(conversations, talk):
    other, demos = (talk(TestClient(shop_app(conversations(*ids), None)), "boots") for ids in ("ab", ""))
    http = reviewing(conversations(), own_catalog=False)
    session = http.get(f"{other}/review").json()
    assert "--catalog" in session["problems"][0] and session["turns"][0]["explain"] is None
    assert [product["gone"] for product in session["turns"][0]["products"]] == [False, False]
    assert http.get(f"{demos}/review/1").json()["products"]


def test_every_conversation_is_on_some_page(service, talk, operator, place):
    http = service(open_store(place))
    paths = {talk(http, "boots") for _ in range(5)}
    pages = [http.get(f"/sessions?limit=2&offset={offset}", headers=operator).json() for offset in (0, 2, 4)]
    assert [(page["total"], page["next"]) for page in pages] == [(5, 2), (5, 4), (5, None)]
    assert {f"/sessions/{line['key']}" for page in pages for line in page["sessions"]} == paths


def test_only_the_turn_that_is_opened_is_explained(service, talk, operator, monkeypatch):
    http, explained, explain = service(), [], Session.explain
    path = talk(http, "boots", "black", "no suede")
    monkeypatch.setattr(Session, "explain", lambda *given: explained.append(given) or explain(*given))
    turns = http.get(f"{path}/review?explain=false", headers=operator).json()["turns"]
    assert [turn["snapshot"]["turn"] for turn in turns] == [1, 2, 3] and not explained
    second = http.get(f"{path}/review/2", headers=operator).json()
    assert (second["message"], second["rows"], len(explained)) == ("black", turns[1]["rows"], 1)
    assert http.get(f"{path}/review/4", headers=operator).status_code == 404


def test_what_the_shop_lacks_and_its_listings_leave_out_is_found_once_with_its_turn(conversations, talk):
    shop = conversations("a", "b")
    http = TestClient(shop_app(shop, None))
    path = talk(http, "boots")
    for act in [
        {"act": "Inquire", "product": "a", "about": "material"},
        {"act": "Bind", "attribute": "budget", "value": "..10"},
        {"act": "Bind", "attribute": "color", "value": "red"},
        {"act": "Remark", "topic": "not_understood"},
    ]:
        http.post(f"{path}/acts", json={"acts": [act], "text": "hm"}).raise_for_status()
    assert reviewing(shop).get("/sessions").json()["sessions"][0]["findings"] == [
        {"kind": "lacking", "subject": "boots, under $10", "turn": 2},
        {"kind": "unanswered", "subject": "Boots a: material", "turn": 1},
        {"kind": "unclear", "subject": "hm", "turn": 4},
    ]
