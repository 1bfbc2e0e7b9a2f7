import json

import pytest

from shopwalker import Config, ConfigError
from shopwalker.state import Bind, Shown


def test_a_restored_session_goes_on_as_the_original_does(demo):
    session = demo.start({"preferences": [{"attribute": "color", "value": "green"}]})
    for text in ("boots, no leather, under $80", "leather please"):
        session.say(text)
    restored = demo.restore(json.loads(json.dumps(session.save())))
    assert restored.explain() == session.explain()
    assert restored.say("yes") == session.say("yes")


def test_a_session_outlives_the_products_that_it_was_shown(demo, shop):
    session = demo.start()
    for text in ("boots", "more like the second one", "not the first one"):
        session.say(text)
    assert shop("Oak Boots").restore(session.save()).say("show me more").products[0].title == "Oak Boots"


def test_an_overlong_message_is_refused_and_changes_no_fact(demo):
    session = demo.start()
    session.say("boots")
    facts, reply = session.snapshot()["facts"], session.say("red sandals " * 400)
    assert ("4,000 characters" in reply.message, reply.understood) == (True, False)
    assert session.snapshot()["facts"] == facts


@pytest.mark.parametrize(
    "text", ["", "  ", "👢🔥", "黑色的靴子", 'title:"boots" AND -(red^2', "\ud800\0", "; . : " * 600]
)
def test_odd_text_gets_a_reply_that_can_be_stored(demo, text):
    session = demo.start()
    assert session.say(text).message
    assert json.dumps(session.save(), ensure_ascii=False).encode()


def test_apply_refuses_an_unknown_attribute_and_the_engines_own_acts(demo):
    session = demo.start()
    with pytest.raises(ValueError, match="'flavour' is no attribute"):
        session.apply([Bind("color", "red"), Bind("flavour", "red")])
    with pytest.raises(TypeError, match="not an act of the shopper's"):
        session.apply([Shown(("a",))])
    assert session.snapshot()["turn"] == 0


def test_a_config_file_changes_only_the_keys_that_it_names(tmp_path):
    (tmp_path / "c.toml").write_text('\ufeffschema = "s.toml"\r\n[belief]\r\nprior = 1\r\n', "utf-8")
    expected = Config().changed({"belief.prior": 1.0, "schema": tmp_path / "s.toml"})
    assert Config.load(tmp_path / "c.toml") == expected


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("[belief]\nprio = 1", "prio"),
        ("[belief]\nprior = 'high'", r"expected float.*belief\.prior"),
        ("[belief]\nprior = -1", "prior"),
        ("[policy]\nobjective = 'fun'", "fun"),
        ("[shop.answers]\nreturn = '30 days'", "'return' is no topic"),
        ("[belief", "line 1|end of document"),
    ],
)
def test_a_bad_config_file_is_refused_with_the_cause(tmp_path, text, cause):
    (tmp_path / "c.toml").write_text(text)
    with pytest.raises(ConfigError, match=rf"c\.toml: .*({cause})"):
        Config.load(tmp_path / "c.toml")


def test_it_means_the_product_just_asked_about(demo):
    session = demo.start()
    second = session.say("boots").products[1]
    session.say("how much is the second one?")
    session.say("do you deliver abroad?")
    assert second.title in session.say("I'll take it").message
