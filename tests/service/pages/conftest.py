"""The pages in headless Chromium. Any script error, or request that would leave loopback, fails a test."""

import functools
import http.server
import shutil
import threading

import pytest
from playwright.sync_api import expect, sync_playwright

expect.set_options(timeout=15_000)


@pytest.fixture(scope="module")
def browser():
    if not (chromium := shutil.which("chromium")):
        pytest.skip("chromium is not on PATH")
    flags = [
        "--disable-gpu",
        "--disable-quic",
        "--disable-background-networking",
        "--disable-component-update",
    ]
    flags += ["--disable-sync", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"]
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=flags)


@pytest.fixture
def page(browser):
    faults = []
    with browser.new_context(viewport={"width": 1360, "height": 800}, locale="en-US") as context:
        context.set_default_timeout(15_000)
        context.on("weberror", lambda fault: faults.append(fault.error))
        context.on(
            "request", lambda r: r.url.startswith(("http://127.0.0.1:", "data:")) or faults.append(r.url)
        )
        yield context.new_page()
    assert not faults


@pytest.fixture
def mends(page):
    """For a test that breaks a route and mends it. When a page's last route goes, Chromium stops
    intercepting, and a request that starts at that moment may hang for good. So one route stays."""
    page.route("**/never-requested", lambda route: route.abort())


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    """A shop's own site: its folder and its address."""
    folder = tmp_path_factory.mktemp("site")
    handler = functools.partial(http.server.SimpleHTTPRequestHandler, directory=folder)
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield folder, f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


@pytest.fixture(scope="module")
def server(launch, site, tmp_path_factory):
    folder = tmp_path_factory.mktemp("service")
    (folder / "config.toml").write_text(f'service.allowed_origins = ["{site[1]}"]')
    return launch("serve", "--store", folder / "store", "--config", folder / "config.toml")


@pytest.fixture(scope="session")
def say():
    def say(page, text):
        replies = page.locator("#log .shop")
        before = replies.count()
        page.locator("#text").fill(text)
        page.locator("#text").press("Enter")
        expect(replies).to_have_count(before + 1)

    return say
