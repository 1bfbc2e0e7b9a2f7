import json
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from fastapi.testclient import TestClient

from shopwalker.service import api
from shopwalker.service.settings import ServiceSettings
from shopwalker.service.store import open_store
from shopwalker.state import Bind

REQUEST = "black boots, no leather, under $80"


def facts(http, path):
    return {(f["attribute"], f["value"]): f["status"] for f in http.get(f"{path}/transcript").json()["facts"]}


def test_the_service_answers_as_the_library_does(service, talk, demo):
    http, session = service(), demo.start()
    path = talk(http)
    for text in (REQUEST, "make that brown", "undo that", ""):
        assert http.post(f"{path}/messages", json={"text": text}).json() == session.say(text).to_data()
    assert http.get(path).json() == session.snapshot()
    assert http.get(f"{path}/transcript").json()["rows"] == session.explain()["rows"]


def test_a_session_needs_no_body_and_its_id_is_long_and_new(service):
    http = service()
    ids = {http.post("/sessions").json()["id"] for _ in range(5)}
    assert len(ids) == 5 and min(map(len, ids)) >= 22


def test_a_deleted_conversation_is_gone_for_every_worker(service, talk):
    one, other = service(), service()
    path = talk(one, "boots")
    assert other.delete(path).status_code == 204
    for answer in (one.get(path), one.post(f"{path}/messages", json={"text": "red"}), one.delete(path)):
        assert answer.status_code == 404


def test_an_old_conversation_expires(service, talk):
    http = service(session_days=0.05 / 86400)
    path = talk(http)
    time.sleep(0.1)
    assert "expired" in http.get(path).json()["detail"]


def test_a_retry_is_applied_once_even_by_another_worker_and_later(service, talk):
    one, other = service(), service(max_turns=2)
    path = talk(one)
    request = {"url": f"{path}/messages", "json": {"text": "boots"}, "headers": {"Idempotency-Key": "k"}}
    first = one.post(**request).json()
    one.post(f"{path}/messages", json={"text": "black"})
    assert other.post(**request).json() == first
    assert other.post(**{**request, "json": {"text": "hats"}}).status_code == 422
    assert other.get(path).json()["turn"] == 2


@pytest.mark.parametrize("key", [None, "same"])
def test_racing_messages_are_applied_in_some_order_or_refused(service, talk, place, demo, key):
    workers = [service(open_store(place)) for _ in range(2)]
    path = talk(workers[0])
    texts = ["boots"] * 6 if key else ["boots", "red", "blue", "no suede", "under $90", "size 9"]

    def send(i):
        headers = {"Idempotency-Key": key} if key else {}
        return workers[i % 2].post(f"{path}/messages", json={"text": texts[i]}, headers=headers)

    with ThreadPoolExecutor(6) as pool:
        answers = list(pool.map(send, range(6)))
    assert {answer.status_code for answer in answers} <= {200, 409}
    applied = {text: answer.json() for text, answer in zip(texts, answers, strict=True) if answer.is_success}
    order = [turn["request"]["text"] for turn in workers[0].get(f"{path}/transcript").json()["turns"]]
    assert order and sorted(order) == sorted(applied)
    session = demo.start()
    assert {text: session.say(text).to_data() for text in order} == applied


def test_removing_a_fact_is_a_turn_that_can_be_undone(service, talk):
    http = service()
    path = talk(http, REQUEST)
    before = facts(http, path)
    for attribute, value in [("color", "black"), ("budget", "..80"), ("material", "leather")]:
        http.post(f"{path}/removals", json={"attribute": attribute, "value": value}).raise_for_status()
    assert list(facts(http, path)) == [("category", "boots")]
    assert http.post(f"{path}/removals", json={"attribute": "color", "value": "black"}).status_code == 404
    http.post(f"{path}/messages", json={"text": "undo"})
    assert facts(http, path)["material", "leather"] == before["material", "leather"] == "excluded"


def test_removing_a_contradicted_fact_leaves_neither_wish_nor_ban(service, talk):
    http = service()
    path = talk(http, "boots, no leather", "leather")
    assert facts(http, path)["material", "leather"] == "contradicted"
    http.post(f"{path}/removals", json={"attribute": "material", "value": "leather"})
    assert ("material", "leather") not in facts(http, path)


def test_listing_and_profiles_need_the_operators_token(service, talk, operator):
    http, closed = service(), service(token="")
    path = talk(http, "boots")
    for method, url, body in [
        ("GET", "/sessions", None),
        ("GET", f"{path}/review", None),
        ("GET", "/shoppers/ann", None),
        ("DELETE", "/shoppers/ann", None),
        ("POST", "/sessions", {"shopper": "ann"}),
    ]:
        for headers in ({}, {"Authorization": "Bearer wrong"}, {"Authorization": b"Bearer \xe9"}):
            assert http.request(method, url, json=body, headers=headers).status_code == 401
        assert closed.request(method, url, json=body, headers=operator).status_code == 403
        assert http.request(method, url, json=body, headers=operator).is_success


def test_an_oversized_body_is_refused_whether_or_not_it_says_its_length(service, talk):
    http = service(max_body_bytes=100)
    path = talk(http)
    body = json.dumps({"text": "boots " * 20}).encode()
    for content in (body, iter([body[:60], body[60:]])):
        answer = http.post(f"{path}/messages", content=content)
        assert (answer.status_code, answer.json()["detail"]) == (413, "the request is larger than 100 bytes")


def test_a_conversation_ends_after_too_many_turns(service, talk):
    http = service(max_turns=2)
    path = talk(http, "boots", "black")
    answer = http.post(f"{path}/messages", json={"text": "cheaper"})
    assert answer.status_code == 409 and "after 2 turns" in answer.json()["detail"]


def test_too_many_requests_are_refused_unless_from_the_shops_own_servers(service):
    shopper, own = service(address="192.0.2.1", requests_per_minute=2), service(requests_per_minute=2)
    answers = [shopper.get("/health") for _ in range(3)]
    assert [answer.status_code for answer in answers] == [200, 200, 429]
    assert 0 < int(answers[2].headers["Retry-After"]) <= 30
    assert all(own.get("/health").is_success for _ in range(3))


def test_each_address_has_its_own_allowance(service):
    one = service(address="192.0.2.1", requests_per_minute=1)
    other = TestClient(one.app, client=("192.0.2.2", 1))
    assert [http.get("/health").status_code for http in (one, one, other)] == [200, 429, 200]


def test_the_openapi_description_keeps_the_names_of_its_bodies(service):
    named = service().get("/openapi.json").json()["components"]["schemas"]
    assert {"Message", "Fact", "Start", "Reply", "Product", "Snapshot", "Transcript"} <= named.keys()
    assert named["Message"]["title"] == "Message" and named["Message"]["required"] == ["text"]


def test_pages_installed_as_links_are_served_and_nothing_beside_them(service, tmp_path, monkeypatch):
    (tmp_path / "pages").mkdir()
    (tmp_path / "pages" / "base.css").symlink_to(api.PAGES / "base.css")
    (tmp_path / "private.txt").write_text("not a page")
    monkeypatch.setattr(api, "PAGES", tmp_path / "pages")
    http = service()
    assert http.get("/pages/base.css").status_code == 200
    assert http.get("/pages/%2e%2e/private.txt").status_code == 404


def test_only_allowed_origins_may_call_or_frame_the_service(service):
    http = service(allowed_origins=("https://shop.example",))
    asking = {"Access-Control-Request-Method": "POST", "Access-Control-Request-Headers": "idempotency-key"}
    assert http.options("/sessions", headers={"Origin": "https://shop.example", **asking}).is_success
    assert not http.options("/sessions", headers={"Origin": "https://other.example", **asking}).is_success
    assert http.get("/").headers["Content-Security-Policy"].endswith("'self' https://shop.example")
    with pytest.raises(ValueError, match="no path"):
        ServiceSettings(allowed_origins=("https://shop.example/",))


@pytest.mark.parametrize(
    ("url", "body", "cause"),
    [
        ("{}/messages", '{"txt": "boots"}', "text: Field required"),
        ("{}/messages", '{"text": 5}', "valid string"),
        ("{}/messages", '{"text": ', "JSON"),
        ("{}/messages", '{"\\ud800": 1}', "body"),
        ("/sessions", '{"profile": {"preferences": "red"}}', "preferences"),
    ],
)
def test_a_bad_body_is_refused_with_its_cause(service, talk, url, body, cause):
    http = service()
    answer = http.post(url.format(talk(http)), content=body, headers={"Content-Type": "application/json"})
    assert answer.status_code == 422 and cause in answer.json()["detail"]


def test_half_an_emoji_breaks_nothing(service, talk, operator):
    http = service()
    path = talk(http)
    body = json.dumps({"text": "boots \ud83d"})
    http.post(
        f"{path}/messages", content=body, headers={"Content-Type": "application/json"}
    ).raise_for_status()
    for url in (f"{path}/transcript", f"{path}/review", "/sessions"):
        assert http.get(url, headers=operator).is_success


def test_a_form_is_told_to_be_json(service, talk):
    http = service()
    answer = http.post(f"{talk(http)}/messages", data={"text": "boots"})
    assert answer.status_code == 415 and "application/json" in answer.json()["detail"]


def stored_fixture(tmp_path, change=lambda head: None):
    head, *turns = Path(__file__).with_name("conversation-v1.jsonl").read_text().splitlines()
    change(head := json.loads(head))
    store = open_store(str(tmp_path / "v1.sqlite"))
    for entry in (json.dumps(head), *turns):
        store.append("conversation", "v1", entry, 1)
    return store


def test_a_version_1_conversation_still_replays_and_goes_on(service, tmp_path):
    http = service(stored_fixture(tmp_path))
    snapshot = http.get("/sessions/v1").json()
    assert (snapshot["turn"], snapshot["budget"]) == (4, {"min": None, "max": 80})
    assert {f["value"]: f["status"] for f in snapshot["facts"]} == {"boots": "hard", "leather": "excluded"}
    assert http.post("/sessions/v1/messages", json={"text": "brown"}).json()["products"]


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda head: head.update(format=2), "upgrade Shopwalker"),
        (lambda head: head["log"].update(format=3), "upgrade Shopwalker"),
    ],
)
def test_a_log_of_a_newer_format_is_refused_and_kept(service, tmp_path, change, cause):
    store = stored_fixture(tmp_path, change)
    answer = service(store).post("/sessions/v1/messages", json={"text": "brown"})
    assert answer.status_code == 409 and cause in answer.json()["detail"]
    assert len(store.read("conversation", "v1")) == 5


@pytest.mark.parametrize("rules", ["tables", "schema"])
def test_a_conversation_from_other_rules_goes_on_under_the_present_ones(service, tmp_path, operator, rules):
    http = service(stored_fixture(tmp_path, lambda head: head["log"].update({rules: "0123"})))
    before = http.get("/sessions/v1/transcript").json()["turns"]
    assert http.post("/sessions/v1/messages", json={"text": "brown"}).json()["products"]
    assert http.get("/sessions/v1/transcript").json()["turns"][:-1] == before
    assert http.get("/sessions/v1/review", headers=operator).status_code == 200


def test_acts_take_a_turn_as_in_the_library_and_their_text_is_not_read(service, talk, demo):
    http = service()
    path = talk(http)
    body = {"acts": [{"act": "Bind", "attribute": "category", "value": "boots"}], "text": "red hats"}
    assert (
        http.post(f"{path}/acts", json=body).json()
        == demo.start().apply([Bind("category", "boots")]).to_data()
    )
    assert list(facts(http, path)) == [("category", "boots")]
    assert http.get(f"{path}/transcript").json()["said"] == ["red hats"]


@pytest.mark.parametrize(
    ("acts", "cause"),
    [
        ([], "at least 1"),
        ([{"act": "Buy"}], "one of Bind"),
        ([{"act": "Bind", "attribute": "color"}], "value"),
        ([{"act": "Bind", "attribute": "color", "value": "red", "sure": True}], "sure"),
        ([{"act": "Bind", "attribute": "flavour", "value": "mint"}], "no attribute here"),
        ([{"act": "Bind", "attribute": "budget", "value": "cheap"}], "40..70"),
        ([{"act": "AddToCart", "product": "a", "price": float("inf")}], "Out of range"),
        ([{"act": "FocusNeed", "need": 7}], "no need 7"),
        ([{"act": "Restart"}, {"act": "Shown", "products": []}], "not an act of the shopper's"),
    ],
)
def test_bad_acts_are_refused_with_their_cause_and_take_no_turn(service, talk, acts, cause):
    http = service()
    path = talk(http, "boots")
    answer = http.post(
        f"{path}/acts", content=json.dumps({"acts": acts}), headers={"Content-Type": "application/json"}
    )
    assert answer.status_code == 422 and cause in answer.json()["detail"]
    assert http.get(path).json()["turn"] == 1


def test_a_client_that_has_missed_a_turn_is_refused_but_its_retry_is_not(service, talk):
    http = service()
    path = talk(http)
    request = {"url": f"{path}/messages?after=0", "json": {"text": "boots"}}
    first = http.post(**request, headers={"Idempotency-Key": "k"})
    assert http.post(**request).status_code == 412
    assert http.post(**request, headers={"Idempotency-Key": "k"}).json() == first.json()
    assert http.get(path).json()["turn"] == 1
