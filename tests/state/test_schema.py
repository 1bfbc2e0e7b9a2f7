import re

import pytest

from shopwalker.state import Attribute, Schema, SchemaError, default_schema, load_schema

BICYCLES = """
[attributes.frame]
values = { metal = ["steel"] }
[attributes.wheel]
multiple = true
[dependencies]
category = ["frame"]
frame = ["wheel"]
"""


@pytest.fixture
def load(tmp_path):
    def loaded(text):
        (tmp_path / "shop.toml").write_bytes(text.encode())
        return load_schema(tmp_path / "shop.toml")

    return loaded


def test_by_default_the_category_carries_material_but_not_colour_brand_or_budget():
    names = [*default_schema().attributes, "voltage"]
    below = {name for name in names if default_schema().descends(name, "category")}
    assert below == {"material", "style", "size", "use_case", "feature", "text", "voltage"}


def test_a_users_schema_replaces_apparel_and_keeps_the_reserved_attributes(load):
    schema = load(BICYCLES)
    assert list(schema.attributes) == ["category", "brand", "budget", "feature", "text", "frame", "wheel"]
    assert schema["frame"].values == {"metal": ("steel",)}
    assert schema.descends("wheel", "category")
    assert not schema.descends("frame", "wheel")
    assert not schema.descends("voltage", "category")


def test_a_schema_made_in_python_has_the_reserved_attributes_too():
    assert Schema({"frame": Attribute()})["text"].multiple


def test_a_byte_order_mark_and_crlf_change_nothing(load):
    assert load("\ufeff" + BICYCLES.replace("\n", "\r\n")) == load(BICYCLES)


def test_extending_apparel_adds_words_and_changes_only_the_flags_it_names(load):
    schema = load(
        'extends = "apparel"\n[attributes]\nstyle.multiple = false\nuse_case.synonyms.gym = ["wod"]\n'
    )
    assert (schema["style"].multiple, schema["use_case"].multiple) == (False, True)
    assert "wod" in schema["use_case"].synonyms["gym"]
    assert schema["color"] == default_schema()["color"]


def test_nothing_descends_from_itself_in_a_cycle():
    schema = Schema({"a": Attribute(), "b": Attribute()}, {"a": ("b",), "b": ("a",)})
    assert (schema.descends("a", "b"), schema.descends("b", "a"), schema.descends("a", "a")) == (
        True,
        True,
        False,
    )


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("[attributes", "Expected ']'"),
        ('extends = "shoes"', "extends must be 'apparel', not 'shoes'"),
        ('[dependencies]\ncategory = ["wheel"]', "'wheel', which is not an attribute"),
        ('[dependencies]\ncategory = "brand"', "expected a list, not 'brand'"),
        (
            '[attributes.wheel]\nmultiple = "false"',
            "expected bool, not 'false' at attributes['wheel'].multiple",
        ),
        ("[attributes.wheel]\nmultipel = true", "multipel"),
        ("[attribute.wheel]", "extra fields found (attribute)"),
        ('[attributes.wheel]\nvalues = ["26", "29"]', "expected a mapping at attributes['wheel'].values"),
        ("[attributes.wheel]\nvalues.small = [26]", "expected str, not 26"),
        ('attributes = ["wheel"]', "expected a mapping at attributes"),
        ('[attributes]\nwheel = "big"', "attributes['wheel']"),
        ("[attributes.other]", "'other' is the open question"),
        ('[attributes."*"]', "cannot be declared"),
    ],
)
def test_a_bad_schema_is_refused_with_its_file_and_cause(load, text, cause):
    with pytest.raises(SchemaError, match=r"shop\.toml: .*" + re.escape(cause)):
        load(text)


def test_a_missing_schema_is_named(tmp_path):
    with pytest.raises(SchemaError, match=r"none\.toml: .*No such file"):
        load_schema(tmp_path / "none.toml")
