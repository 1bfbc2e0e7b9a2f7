import pytest

RSS = """<?xml version="1.0"?>
<rss xmlns:g="http://base.google.com/ns/1.0"><channel><title>Shop</title><link>https://s.example</link>
<item><g:id>1</g:id><g:item_group_id>T</g:item_group_id>
  <title>For readers</title><g:title>Tee - Red, S</g:title>
  <description><![CDATA[<p>Soft</p>]]></description><link>https://s.example/t?v=1</link>
  <g:price>20.00 EUR</g:price><g:sale_price>15.00 EUR</g:sale_price>
  <g:availability>out of stock</g:availability>
  <g:color>Red</g:color><g:size>S</g:size><g:gender>female</g:gender>
  <g:custom_label_0>clearance</g:custom_label_0>
  <g:google_product_category>212</g:google_product_category><g:product_type>Tops &gt; Tees</g:product_type>
  <g:shipping><g:country>DE</g:country><g:price>4.00 EUR</g:price></g:shipping>
  <g:product_highlight>Light</g:product_highlight><g:product_highlight>Quick to dry</g:product_highlight>
  <g:product_detail><g:section_name>Care</g:section_name><g:attribute_name>Wash</g:attribute_name>
    <g:attribute_value>Cold</g:attribute_value></g:product_detail></item>
<item><g:id>2</g:id><g:item_group_id>T</g:item_group_id><g:title>Tee - Blue, M</g:title>
  <link>https://s.example/t?v=2</link><g:price>20.00 EUR</g:price><g:sale_price>5.00 EUR</g:sale_price>
  <g:sale_price_effective_date>2001-02-24T11:07+0100/2001-02-28T23:07+0100</g:sale_price_effective_date>
  <g:availability>preorder</g:availability><g:color>Blue</g:color><g:size>M</g:size>
  <g:gender>female</g:gender>
  <g:product_detail><g:attribute_name>Wash</g:attribute_name><g:attribute_value>Cold</g:attribute_value>
  </g:product_detail></item>
</channel></rss>"""
TSV = (
    "id\titem group id\ttitle\tdescription\tlink\tprice\tsale_price\tavailability\tcolor\tsize\tgender\t"
    "product_type\tproduct_highlight\tproduct_highlight\tproduct_detail\tcustom_label_0\n"
    "1\tT\tTee - Red, S\tSoft\thttps://s.example/t?v=1\t20.00 EUR\t15.00 EUR\tout_of_stock\t"
    "Red\tS\tfemale\tTops > Tees,Sale > Tops\tLight\tQuick to dry\tCare:Wash:Cold\tclearance\n"
    "2\tT\tTee - Blue, M\t\thttps://s.example/t?v=2\t20.00 EUR\t\t"
    "backorder\tBlue\tM\tfemale\t\t\t\t:Wash:Cold\n"
)


@pytest.mark.parametrize(("name", "feed"), [("feed.xml", RSS), ("feed.txt", TSV)], ids=["xml", "tsv"])
def test_items_of_a_group_are_one_product(read, name, feed):
    products, report = read(feed, name)
    tee = products["T"]
    assert (report.format, report.skipped, report.warnings) == ("google", (), ())
    assert (tee.title, tee.description, tee.features) == ("Tee", ("Soft",), ("Light", "Quick to dry"))
    assert (tee.categories, tee.details) == (("Tops", "Tees"), {"Gender": "female", "Wash": "Cold"})
    assert (tee.price, tee.currency) == (20, "EUR")
    assert [(v.id, v.options, v.price, v.in_stock, v.url) for v in tee.variants] == [
        ("1", {"Color": "Red", "Size": "S"}, 15, False, "https://s.example/t?v=1"),
        ("2", {"Color": "Blue", "Size": "M"}, 20, True, "https://s.example/t?v=2"),
    ]


def test_an_atom_feed_in_its_declared_encoding_with_careless_markup(read):
    feed = """
    <?xml version="1.0" encoding="ISO-8859-1"?><feed xmlns="http://www.w3.org/2005/Atom"><entry>
    <g:id>1</g:id><title>Café&nbsp;mug</title><link href="https://s.example/1"/>
    <summary><p>Holds <b>a lot</b></p><p>of tea</p></summary>
    <g:availability>in_stock</g:availability></entry></feed>"""
    mug = read(feed.encode("latin-1"), "feed.xml")[0]["1"]
    assert (mug.title, mug.url) == ("Café mug", "https://s.example/1")
    assert mug.description == ("Holds a lot", "of tea")


def test_quotation_marks_in_a_text_feed_are_the_shops_own(read):
    products, _ = read('id\ttitle\n1\t"Ace" cap\n2\t5" heel\n3\t"Big" 5" heel\n4\t"a ""b"""\n', "feed.tsv")
    assert [p.title for p in products.values()] == ['"Ace" cap', '5" heel', '"Big" 5" heel', 'a "b"']


def item(read, **cells):
    cells = {"id": "1", "title": "Boots", "link": "https://s.example/1", "availability": "in_stock"} | cells
    return read("\t".join(cells) + "\n" + "\t".join(cells.values()) + "\n", "feed.tsv")[0]["1"]


@pytest.mark.parametrize(
    ("header", "cell", "details"),
    [
        (
            "(section_name:attribute_name:attribute_value)",
            "Fit:Last:Wide,:Heel:Low",
            {"Last": "Wide", "Heel": "Low"},
        ),
        ("(attribute_value:attribute_name)", "Wide:Last", {"Last": "Wide"}),
        (
            "",
            'Fit:Ratio:"3:2, or 4:3:1",Care:Wash:Cold, by hand',
            {"Ratio": "3:2, or 4:3:1", "Wash": "Cold, by hand"},
        ),
        ("", "Upper:Material:Suede,Sole:Material:Cork", {"Material": "Suede (Upper), Cork (Sole)"}),
        ("", "Trade:Supplier:Acme", {}),
    ],
)
def test_product_details_in_a_text_feed(read, header, cell, details):
    assert item(read, **{f"product_detail{header}": cell}).details == details


def test_a_detail_does_not_replace_an_attribute_of_its_name(read):
    assert item(read, material="Suede", product_detail="Sole:Material:Cork").details == {
        "Material": "Suede, Cork"
    }


def test_a_products_own_measures_are_details_and_its_parcels_are_not(read):
    boots = item(read, product_height="30 cm", product_weight="1.2 kg", shipping_weight="2 kg")
    assert boots.details == {"Height": "30 cm", "Weight": "1.2 kg"}
