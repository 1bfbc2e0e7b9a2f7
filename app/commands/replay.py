"""Step through a saved evaluation, or stored conversations, in the browser."""

import argparse
import secrets
import sys
import threading
import webbrowser

from shopwalker import Engine
from shopwalker.commands import options
from shopwalker.evaluation.run_file import read_run
from shopwalker.extras import needs
from shopwalker.service.conversations import Conversations
from shopwalker.service.review import Reviewed
from shopwalker.service.review.saved import SavedRun
from shopwalker.service.review.stored import StoredConversations
from shopwalker.service.store import open_store


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("results", help="a file from `evaluate --out`, or the store of `serve`")
    options.add_catalog(parser)
    options.add_config(parser)
    parser.add_argument("--port", type=int, default=0, help="on 127.0.0.1 (default: a free one)")
    parser.add_argument("--no-browser", action="store_true", help="only print the page's address")
    parser.epilog = "A store needs the --catalog and --config that it was served with; a saved run, neither."


def run(args: argparse.Namespace) -> int:
    with needs("serve"):
        from shopwalker.service import api, server

    listener, url = server.listen("127.0.0.1", args.port)
    reviewed: Reviewed
    if _is_store(args.results):
        config, store = options.config(args), open_store(args.results)
        store.latest("conversation", 1)  # a store that is down is an error here, not on the page
        engine = Engine.open(options.catalogs(args), config)
        reviewed = StoredConversations(Conversations(engine, store, config.service), bool(args.catalog))
        if not args.catalog:
            print("Without --catalog, only conversations on the demo catalog have evidence.", file=sys.stderr)
        token = secrets.token_urlsafe(18)
        url += f"/review#token={token}"
    else:
        reviewed, token = SavedRun(read_run(args.results)), None
        url += "/review"
    print(f"Review at {url}", file=sys.stderr, flush=True)
    if not args.no_browser:
        # A text browser would not return until it is closed.
        threading.Thread(target=webbrowser.open, args=[url], daemon=True).start()
    server.run(lambda: api.review_app(reviewed, token), listener)
    return 0


def _is_store(place: str) -> bool:
    if "://" in place:
        return True
    with open(place, "rb") as file:
        return file.read(16) == b"SQLite format 3\0"
