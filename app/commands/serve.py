"""Serve conversations over HTTP, with a page to shop in and a page to review them."""

import argparse
import logging
import os
import sys
from functools import partial

from shopwalker import Config, Engine
from shopwalker.commands import options
from shopwalker.commands.index import HOW_TO_LINK
from shopwalker.extras import needs
from shopwalker.retrieval.catalog import Catalog
from shopwalker.service.conversations import Conversations
from shopwalker.service.store import StoreDown, open_store
from shopwalker.service.watch import Watch

log = logging.getLogger("shopwalker.service")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    options.add_catalog(parser)
    options.add_config(parser)
    parser.add_argument("--host", default="127.0.0.1", help="the address to listen on (default: %(default)s)")
    parser.add_argument("--port", type=int, default=8000, help="0 takes a free one (default: %(default)s)")
    parser.add_argument(
        "--store",
        default=os.environ.get("SHOPWALKER_STORE") or "conversations.sqlite",
        help="a SQLite file or a redis:// address (default: $SHOPWALKER_STORE, or conversations.sqlite)",
    )
    parser.add_argument("--workers", type=int, default=1, help="processes, at most one a core (default: 1)")
    parser.epilog = "Set SHOPWALKER_TOKEN to a secret to open the review page and the shoppers' preferences."


def run(args: argparse.Namespace) -> int:
    if args.workers < 1:
        raise ValueError(f"--workers must be 1 or more, not {args.workers}")
    with needs("serve"):
        from shopwalker.service import server

    listener, url = server.listen(args.host, args.port)
    make_app = partial(_app, options.catalogs(args), options.config(args), args.store)
    if args.workers == 1:
        app = make_app(first=True)
    else:
        make_app(first=True, watch=False)  # so that a fault is reported once, and the index is built once
    print(f"Shop at {url}", file=sys.stderr, flush=True)
    server.run((lambda: app) if args.workers == 1 else make_app, listener, args.workers)
    return 0


def _app(
    catalogs: list[str] | None, config: Config, place: str, first: bool = False, watch: bool = True
) -> object:
    with needs("serve"):
        from shopwalker.service.api import shop_app

    store, files = open_store(place), Watch(catalogs or [], config)
    conversations = Conversations(Engine.open(catalogs, config), store, config.service)
    try:
        store.check()
    except StoreDown as error:
        log.warning("the store is down, so requests get 503 until it is back: %s", error)

    if first and catalogs and not _mostly_linked(conversations.engine.catalog):
        log.warning("Most cards will have no link to their product. %s", HOW_TO_LINK)
    if watch:
        files.start(conversations)
    return shop_app(conversations, os.environ.get("SHOPWALKER_TOKEN"), files)


def _mostly_linked(catalog: Catalog) -> bool:
    """By a sample, as reading every product would hold up the start."""
    sample = range(0, len(catalog), 1 + len(catalog) // 200)
    return 2 * sum(bool(catalog.at(row).url) for row in sample) >= len(sample)
