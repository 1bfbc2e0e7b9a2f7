"""Prices follow the clock."""

import time
from datetime import datetime

import pytest

from shopwalker import Config, Engine
from shopwalker.retrieval.files import FileSettings, read_catalogs
from shopwalker.service.conversations import Conversations
from shopwalker.service.store import open_store
from shopwalker.service.watch import Watch

FEED = """\
id,title,link,availability,price,sale_price,sale_price_effective_date,expiration_date
a,Wool hat,https://s.example/a,in_stock,30 USD,20 USD,2031-03-01T09:00-0500/2031-03-02T17:00-0500,
b,Felt hat,https://s.example/b,in_stock,40 USD,,,2031-03-05T00:00Z
"""


def at(moment):
    return datetime.fromisoformat(moment).timestamp()


@pytest.fixture
def clock(monkeypatch):
    return lambda moment: monkeypatch.setattr(time, "time", lambda: at(moment))


@pytest.fixture
def feed(tmp_path, monkeypatch):
    monkeypatch.setenv("SHOPWALKER_CACHE", str(tmp_path / "cache"))
    (tmp_path / "feed.csv").write_text(FEED)
    return tmp_path / "feed.csv"


def offered(engine):
    return {product.id: product.price for product in engine.start().say("a hat").products}


def test_a_cached_index_has_the_prices_of_the_moment_at_which_it_is_opened(feed, clock):
    for moment, prices in [
        ("2031-03-01T13:59Z", {"a": 30, "b": 40}),
        ("2031-03-01T14:00Z", {"a": 20, "b": 40}),
        ("2031-03-02T21:59Z", {"a": 20, "b": 40}),
        ("2031-03-02T22:01Z", {"a": 30, "b": 40}),
        ("2031-03-05T00:01Z", {"a": 30}),
    ]:
        clock(moment)
        assert offered(Engine.open(feed)) == prices, moment


def test_an_item_that_has_expired_is_hidden(feed):
    products, (report,) = read_catalogs([feed], FileSettings(), at("2031-04-01T00:00Z"))
    assert ([product.id for product in products], report.hidden) == (["a"], 1)


def test_a_running_service_ends_a_sale_even_while_its_file_is_broken(feed, clock, tmp_path):
    clock("2031-03-02T12:00Z")
    engine, watch = Engine.open(feed), Watch([str(feed)], Config())
    conversations = Conversations(engine, open_store(str(tmp_path / "store")), Config().service)
    id = conversations.start()
    conversations.say(id, "a wool hat under $25")
    before = conversations.read(id).restore(engine).snapshot()
    watch.follow_clock(conversations)
    assert (conversations.engine, engine.catalog["a"].was) == (engine, 30)
    feed.write_text("")
    clock("2031-03-03T12:00Z")
    watch.follow_clock(conversations)
    later = conversations.engine
    assert (offered(later)["a"], later.catalog["a"].was) == (30, None)
    assert later.catalog.digest != engine.catalog.digest
    assert conversations.read(id).restore(later).snapshot() == before


@pytest.mark.parametrize(
    ("ends", "moment", "price"),
    [
        ("2031-03-01", "2031-03-01T14:59Z", 5),
        ("2031-03-01", "2031-03-01T15:00Z", 9),
        ("2031-03-01 9:30:00", "2031-03-01T00:29Z", 5),
        ("2031-03-01 9:30:00", "2031-03-01T00:31Z", 9),
        ("14/03/2031 09:30", "2031-03-01T00:00Z", 5),
        ("04/03/2031", "2031-03-01T00:00Z", 9),
        ("9999-12-31", "2031-03-01T00:00Z", 5),
    ],
)
def test_a_date_without_a_zone_is_the_shops_own_for_a_group_too(tmp_path, ends, moment, price):
    (tmp_path / "shop.csv").write_text(
        "ID,Type,Name,Regular price,Sale price,Date sale price ends,Grouped products\n"
        f"1,simple,Cup,9,5,{ends},\n2,grouped,Set,,,,id:1\n"
    )
    products, _ = read_catalogs([tmp_path / "shop.csv"], FileSettings(timezone="Asia/Tokyo"), at(moment))
    assert [product.price for product in products] == [price, price]


@pytest.mark.parametrize(
    "table",
    [
        "Handle,Title,SKU,Barcode,Variant Price,Variant Compare At Price\nh,Hat,H1,96385074,5,9",
        'ID,Type,Name,SKU,"GTIN, UPC, EAN, or ISBN",Sale price,Regular price\n7,simple,Hat,H1,96385074,5,9',
        "id,title,sku,ean,price,old price\n7,Hat,H1,96385074,5,9",
    ],
    ids=["shopify", "woocommerce", "plain"],
)
def test_every_format_gives_the_sku_the_barcode_and_the_price_before_a_sale(tmp_path, table):
    (tmp_path / "shop.csv").write_text(table)
    (hat,) = Engine.open(tmp_path / "shop.csv").catalog
    for each in (hat, *hat.variants):
        assert (each.sku, each.barcode, each.price, each.was) == ("H1", "96385074", 5, 9)
