"""These run the real models, which the first run downloads from the Hugging Face hub."""

import json
import shutil
from pathlib import Path

import numpy as np
import pytest
from huggingface_hub import constants, snapshot_download

from shopwalker import Config, Engine
from shopwalker.models.encoder import Encoder, open_encoder
from shopwalker.state import Bind

SEMANTIC, RERANK = {"semantic.enabled": True}, {"rerank.enabled": True}
LINE = "Rated for two hundred metres with a screw-down crown"
SHOP = [
    ("Dive Watch Strap, Rubber Band for Dive Watch", "Watch Bands", ""),
    ("Travel Case for Dive Watch", "Watch Cases", ""),
    ("Orca Automatic Diver 200m Watch", "Wrist Watches", LINE),
    ("Quilted Down Parka", "Coats", "Insulated against frost"),
    ("Compact Folding Umbrella", "Umbrellas", ""),
    ("Cast Iron Skillet", "Pans", ""),
    ("Leather Bifold Wallet", "Wallets", ""),
    ("Steel Claw Hammer", "Tools", ""),
    ("Polarised Aviator Sunglasses", "Sunglasses", ""),
    ("Ceramic Coffee Mug", "Mugs", ""),
]


def write_shop(path, price=20, products=SHOP):
    rows = (
        {"parent_asin": f"P{n}", "title": title, "categories": [shelf], "features": [line], "price": price}
        for n, (title, shelf, line) in enumerate(products)
    )
    path.write_text("\n".join(map(json.dumps, rows)))
    return path


def config(changes):
    return Config().changed({"strict": True} | changes)


def terms(session):
    return {name for product in session.explain()["products"] for name in product["terms"]}


@pytest.fixture(scope="module")
def shop(tmp_path_factory):
    return Engine.open(write_shop(tmp_path_factory.mktemp("shop") / "shop.jsonl"))


def test_our_graph_agrees_with_the_published_export():
    ours, theirs = Encoder("sentence-transformers/all-MiniLM-L6-v2"), Encoder("Xenova/all-MiniLM-L6-v2")
    texts = ["warm socks", "Crème brûlée torch 🔥", "a very long title " * 200]
    assert all(ours.embed(text) @ theirs.embed(text) > 0.98 for text in texts)
    assert ours.embed(texts[0]) @ theirs.embed(texts[1]) < 0.5


@pytest.mark.parametrize(
    ("part", "need", "title"),
    [
        (SEMANTIC, "something for rainy days", "Umbrella"),
        (SEMANTIC, "something for frying eggs", "Skillet"),
        (RERANK, "something for frying eggs", "Skillet"),
    ],
)
def test_a_need_finds_a_product_that_shares_no_word_with_it(shop, part, need, title):
    assert title in shop.configured(config(part)).start().say(need).products[0].title


def test_an_item_outranks_its_accessories(shop):
    engine = shop.configured(config(SEMANTIC))
    assert "Orca" in engine.start().say("a dive watch").products[0].title
    assert "Strap" in engine.start().say("a strap for a dive watch").products[0].title


def test_the_terms_are_named_and_bounded(shop):
    session = shop.configured(config(SEMANTIC | RERANK | {"semantic.most": 1, "rerank.most": 0.5})).start()
    session.say("a skillet or something for frying eggs")
    products = session.explain()["products"]
    for name, most in (("meaning", 1), ("reranked", 0.5)):
        worth = [product["terms"].get(name, 0) for product in products]
        assert 0 <= min(worth) <= max(worth) == most


def test_a_quote_leaves_the_models_out(shop):
    session = shop.configured(config(SEMANTIC | RERANK)).start()
    reply = session.say(f"Something for rainy days. What matters is: {LINE}.")
    assert "Orca" in reply.products[0].title
    assert terms(session).isdisjoint({"meaning", "reranked"})


def test_meaning_never_brings_back_what_was_excluded(shop):
    reply = shop.configured(config(SEMANTIC)).start().say("something to keep my cash in, no leather")
    assert reply.products
    assert not any("Leather" in product.title for product in reply.products)


def test_only_new_text_is_embedded(tmp_path, monkeypatch):
    monkeypatch.setenv("SHOPWALKER_CACHE", str(tmp_path / "cache"))
    encoder, embedded = open_encoder(Config().semantic.model), []
    embed = encoder.embed
    monkeypatch.setattr(encoder, "embed", lambda text: embedded.append(text) or embed(text))

    def opened(**changes):
        embedded.clear()
        engine = Engine.open(write_shop(tmp_path / "shop.jsonl", **changes), config(SEMANTIC))
        count = len(embedded)
        assert "Umbrella" in engine.start().say("something for rainy days").products[0].title
        return count

    assert [opened(), opened(), opened(price=25)] == [20, 0, 0]
    assert opened(products=[("Bath Towel", "Towels", ""), *SHOP[::-1]]) == 2
    (stored,) = (tmp_path / "cache").glob("vectors-*/vectors.npz")
    stored.write_bytes(stored.read_bytes()[:-9000] + bytes(9000))
    assert opened() == 20


def test_of_a_large_catalog_only_a_sample_is_embedded_and_the_rest_is_estimated(tmp_path, monkeypatch):
    monkeypatch.setenv("SHOPWALKER_CACHE", str(tmp_path / "cache"))
    monkeypatch.setattr("shopwalker.retrieval.vectors.SAMPLE", 40)
    encoder, embedded = open_encoder(Config().semantic.model), []
    embed = encoder.embed
    monkeypatch.setattr(encoder, "embed", lambda text: embedded.append(text) or embed(text))
    products = [(f"{title} {n}", shelf, line) for title, shelf, line in SHOP for n in range(20)]
    path = write_shop(tmp_path / "shop.jsonl", products=products)
    engine = Engine.open(path, config(SEMANTIC | {"semantic.exact_up_to": 100}))
    assert 40 < len(embedded) <= 80
    titles = [product.title for product in engine.start().say("something for rainy days").products]
    assert len(titles) > 3
    assert "Umbrella" in titles[0]
    assert sum("Umbrella" in title for title in titles) > len(titles) / 2


def test_a_model_can_be_a_folder(shop, tmp_path):
    files = ["config.json", "tokenizer.json", "onnx/model.onnx"]
    folder = shutil.copytree(
        snapshot_download("Xenova/all-MiniLM-L6-v2", allow_patterns=files), tmp_path / "m"
    )
    named = {"semantic.model": folder, "semantic.request_prefix": "", "semantic.listing_prefix": ""}
    reply = shop.configured(config(SEMANTIC | named)).start().say("something for rainy days")
    assert "Umbrella" in reply.products[0].title


def test_a_model_that_is_half_cached_is_completed_and_then_needs_no_hub(tmp_path, monkeypatch):
    name = "sentence-transformers/all-MiniLM-L6-v2"
    whole, cache, asked = Encoder(name), Path(constants.HF_HUB_CACHE), []
    repository = Path("models--" + name.replace("/", "--"))
    shutil.copytree(cache / repository / "refs", tmp_path / repository / "refs")

    def download(name, file, revision):
        asked.append(file)
        path = repository / "snapshots" / revision / file
        (tmp_path / path).parent.mkdir(parents=True, exist_ok=True)
        return shutil.copy(cache / path, tmp_path / path)

    download(name, "config.json", (cache / repository / "refs/main").read_text())
    monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path))
    monkeypatch.setattr("shopwalker.models.encoder.hf_hub_download", download)
    assert [Encoder(name).digest, Encoder(name).digest] == [whole.digest] * 2
    assert asked == ["config.json", "tokenizer.json", "1_Pooling/config.json", "model.safetensors"]


def test_a_single_product_has_a_finite_score(tmp_path):
    session = Engine.open(
        write_shop(tmp_path / "one.jsonl", products=SHOP[:1]), config(SEMANTIC | RERANK)
    ).start()
    session.apply([Bind("text", "rain")])
    assert np.isfinite(session.explain()["products"][0]["score"])


@pytest.mark.parametrize(
    ("changes", "cause", "left"),
    [
        ({"semantic.model": "./nowhere"}, "no such folder", "reranked"),
        ({"semantic.model": Config().rerank.model}, "no embedding model", "reranked"),
        ({"rerank.model": Config().semantic.model}, "no cross-encoder", "meaning"),
    ],
)
def test_a_model_that_cannot_be_loaded_fails_alone(shop, caplog, changes, cause, left):
    session = shop.configured(Config().changed(SEMANTIC | RERANK | changes)).start()
    session.say("something for rainy days")
    assert terms(session) & {"meaning", "reranked"} == {left}
    assert cause in caplog.text
    with pytest.raises(ValueError, match=cause):
        shop.configured(config(SEMANTIC | RERANK | changes))


def test_a_model_that_breaks_in_a_turn_fails_alone(shop, monkeypatch):
    session = shop.configured(Config().changed(SEMANTIC | RERANK)).start()
    monkeypatch.setattr(open_encoder(Config().semantic.model), "embed", lambda text: 1 / 0)
    assert session.say("something for rainy days").products
    assert terms(session) & {"meaning", "reranked"} == {"reranked"}
