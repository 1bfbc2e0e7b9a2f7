"""From a card's buttons to the shop's own cart. The stand-in answers as the platforms' manuals say."""

import http.server
import json
import threading

import pytest
from playwright.sync_api import expect

SHOPIFY = """\
Handle,Title,Body (HTML),Vendor,Type,Option1 Name,Option1 Value,Variant SKU,Variant Price,\
Variant Compare At Price
trail-shirt,Trail Shirt,Made of linen.,Fernway,Shirt,Size,Small,TS-S,40,50
trail-shirt,,,,,,Extra Large,TS-XL,40,50
town-shirt,Town Shirt,Made of cotton.,Oakum,Shirt,Title,Default Title,TOWN,25,
steel-bottle,Steel Bottle,Holds 750 ml.,Oakum,Bottle,Title,Default Title,BOTTLE,12,
"""
WOOCOMMERCE = """\
ID,Type,SKU,Name,Published,In stock?,Regular price,Categories,Parent,Attribute 1 name,\
Attribute 1 value(s),Attribute 1 global
10,variable,TS,Trail Shirt,1,1,,Shirts,,Size,"Small, Extra Large",1
11,variation,TS-S,Trail Shirt - Small,1,1,40,,id:10,Size,Small,1
12,variation,TS-XL,Trail Shirt - Extra Large,1,1,40,,id:10,Size,Extra Large,1
20,simple,TOWN,Town Shirt,1,1,25,Shirts,,,,
"""
SIZES = {"small": "Small", "xl": "Extra Large"}  # by slug, which an export does not hold
PRODUCTS = {
    "/en-ca/products/trail-shirt.js": {
        "variants": [
            {"id": 11, "options": ["Small"], "sku": "TS-S"},
            {"id": 12, "options": ["Extra Large"], "sku": "TS-XL"},
        ]
    },
    "/en-ca/products/town-shirt.js": {"variants": [{"id": 20, "options": ["Default Title"], "sku": None}]},
    "/?rest_route=/wc/store/v1/products/10": {
        "id": 10,
        "attributes": [
            {
                "name": "Size",
                "taxonomy": "pa_size",
                "terms": [{"name": n, "slug": s} for s, n in SIZES.items()],
            }
        ],
        "variations": [{"id": 11}, {"id": 12}],
    },
    "/?rest_route=/wc/store/v1/products/20": {"id": 20, "attributes": [], "variations": []},
}


class StandIn(http.server.BaseHTTPRequestHandler):
    """A shop with a locale and no pretty permalinks. Its server has `page`, `cart` and `sold_out`."""

    def do_GET(self):
        held = self.server.cart.items()
        sizes = {
            11: [{"attribute": "Size", "value": "Small"}],
            12: [{"attribute": "Size", "value": "Extra Large"}],
        }
        known = {
            **PRODUCTS,
            "/": self.server.page,
            "/en-ca/cart": "<h1>The shop's cart</h1>",
            "/cart/": "<h1>The shop's cart</h1>",
            "/en-ca/cart.js": {"items": [{"variant_id": id, "quantity": n} for id, n in held]},
            "/?rest_route=/wc/store/v1/cart": {
                "items": [{"id": id, "quantity": n, "variation": sizes.get(id, [])} for id, n in held]
            },
        }
        self.answer(200 if self.path in known else 404, known.get(self.path, ""))

    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        if self.path == "/en-ca/cart/add.js":
            [item] = body["items"]
            refusal = 422, {"message": "Cart Error", "description": "It&#39;s sold out."}
        elif self.path == "/?rest_route=/wc/store/v1/cart/add-item" and self.headers["Nonce"] == "once":
            chosen = {each["attribute"]: each["value"] for each in body["variation"]}
            item = body | ({"id": {"small": 11, "xl": 12}[chosen["pa_size"]]} if body["id"] == 10 else {})
            refusal = 400, {"code": "woocommerce_rest_product_out_of_stock", "message": "It&#39;s sold out."}
        else:
            return self.answer(401, {})
        if item["id"] in self.server.sold_out:
            return self.answer(*refusal)
        self.server.cart[item["id"]] = self.server.cart.get(item["id"], 0) + item["quantity"]
        return self.answer(200, {})

    def answer(self, status, content):
        self.send_response(status)
        self.send_header("Content-Type", "text/html" if isinstance(content, str) else "application/json")
        self.send_header("Nonce", "once")
        self.end_headers()
        self.wfile.write((content if isinstance(content, str) else json.dumps(content)).encode())


@pytest.fixture(scope="module")
def stand_in():
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), StandIn) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        server.url = f"http://127.0.0.1:{server.server_port}"
        yield server
        server.shutdown()


@pytest.fixture(scope="module")
def services(launch, stand_in, tmp_path_factory):
    def serve(export):
        folder = tmp_path_factory.mktemp("shop")
        (catalog := folder / "export.csv").write_text(export)
        (config := folder / "config.toml").write_text(
            f'catalog.shop_url = "{stand_in.url}"\n[service]\n'
            f'allowed_origins = ["{stand_in.url}"]\nwatch_seconds = 0.1'
        )
        service = launch("serve", "--catalog", catalog, "--config", config, "--store", folder / "store")
        service.catalog = catalog
        return service

    return {"shopify": serve(SHOPIFY), "woocommerce": serve(WOOCOMMERCE)}


@pytest.fixture
def embed(page, services, stand_in):
    def embed(platform, attribute="", listener=""):
        stand_in.cart, stand_in.sold_out = {}, set()
        stand_in.page = (
            f'<link rel="https://api.w.org/" href="{stand_in.url}/?rest_route=/">'
            f'<script>Shopify = {{routes: {{root: "/en-ca/"}}}}; {listener}</script>'
            f'<script src="{services[platform].url}/embed.js" {attribute} defer></script>'
        )
        page.goto(stand_in.url)
        page.get_by_role("button", name="Help me choose").click()
        return page.frame_locator("iframe")

    return embed


def press(page, name):
    replies = page.locator("#log .shop")
    before = replies.count()
    page.get_by_role("button", name=name, exact=True).last.click()
    expect(replies).to_have_count(before + 1)


def fill_cart(page, say):
    """Two of the Trail Shirt in extra large, and a Town Shirt. The cart is left open."""
    say(page, "a shirt")
    for button in ("Add Trail Shirt", "Extra Large", "Add Town Shirt"):
        press(page, button)
    page.locator("#open-cart").click()
    page.get_by_label("Quantity of Trail Shirt").select_option("2")
    expect(page.locator("#total")).to_contain_text("$105")


def test_cards_ask_and_compare_and_each_need_has_its_tab(page, services, say):
    page.goto(services["shopify"].url)
    say(page, "a small shirt")
    card = page.locator(".card", has_text="Trail Shirt")
    for shown in ("Fernway · shirt", "Size: Small", "$40 was $50"):
        expect(card).to_contain_text(shown, ignore_case=True)
    press(page, "Ask about Trail Shirt")
    expect(page.locator("#log .shop").last).to_contain_text("linen")
    say(page, "is it waterproof?")
    expect(card.locator(".answer")).to_contain_text("The listing doesn")
    for title in ("Trail Shirt", "Town Shirt"):
        page.get_by_role("button", name=f"Compare {title}").click()
    press(page, "Compare these 2")
    expect(page.locator("#comparison tr", has_text="Price").locator("td")).to_have_text(["$40", "$25"])
    say(page, "I also need a bottle")
    expect(page.locator("#needs [aria-current]")).to_contain_text("bottle")
    page.locator("#needs button").first.click()
    expect(page.locator("#chips")).to_contain_text("shirt")
    page.get_by_role("button", name="Stop looking for bottle").click()
    expect(page.locator("#needs")).to_be_hidden()


@pytest.mark.parametrize("platform", ["shopify", "woocommerce"])
def test_the_shops_cart_gets_each_line_once_and_a_refusal_is_shown(page, embed, stand_in, say, platform):
    frame = embed(platform, f'data-cart="{platform}"')
    fill_cart(frame, say)
    stand_in.sold_out = {20}
    press(frame, "Check out")
    expect(frame.locator("#outcome li")).to_have_text(["Town Shirt: It's sold out."])
    assert stand_in.cart == {12: 2}
    stand_in.sold_out = set()
    frame.get_by_role("button", name="Check out").click()
    expect(page.get_by_role("heading", name="The shop's cart")).to_be_visible()
    assert stand_in.cart == {12: 2, 20: 1}


def test_any_site_can_take_the_cart_from_the_event_or_else_the_lines_are_links(page, embed, stand_in, say):
    listener = (
        "addEventListener('shopwalker:cart', (e) => { got = e.detail; window.take && e.preventDefault() })"
    )
    frame = embed("shopify", listener=listener)
    fill_cart(frame, say)
    press(frame, "Check out")
    line = frame.locator("#outcome li").first
    expect(line).to_contain_text("Trail Shirt, Extra Large")
    expect(line.get_by_role("link")).to_have_attribute("href", f"{stand_in.url}/products/trail-shirt")
    cart = page.evaluate("window.take = got")
    assert [(line["sku"], line["quantity"]) for line in cart["lines"]] == [("TS-XL", 2), ("TOWN", 1)]
    assert cart["total"] == 105
    for button in ("Keep shopping", "Cart 3", "Check out"):
        frame.get_by_role("button", name=button).click()
    expect(page.get_by_role("button", name="Help me choose")).to_be_visible()


def test_a_new_price_is_shown_before_the_cart_is_handed_over(
    page, embed, services, stand_in, say, eventually
):
    service, frame = services["woocommerce"], embed("woocommerce", 'data-cart="woocommerce"')
    fill_cart(frame, say)

    def export(text):
        before = service.http.get("/health").json()["catalog"]
        service.catalog.write_text(text)
        eventually(lambda: service.http.get("/health").json()["catalog"] != before)

    export(WOOCOMMERCE.replace(",25,", ",30,"))
    press(frame, "Check out")
    expect(frame.locator("#lines .change")).to_contain_text("$30")
    expect(frame.locator("#outcome")).to_contain_text("Something has changed")
    assert not stand_in.cart
    frame.get_by_role("button", name="Check out").click()
    expect(page.get_by_role("heading", name="The shop's cart")).to_be_visible()
    export(WOOCOMMERCE)
