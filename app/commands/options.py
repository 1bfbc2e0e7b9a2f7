"""The flags that several commands share."""

from argparse import ArgumentParser, Namespace

from shopwalker.config import Config, as_config


def add_catalog(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--catalog", action="append", metavar="FILE", help="a catalog file; may repeat (default: the demo's)"
    )


def add_config(parser: ArgumentParser) -> None:
    parser.add_argument("--config", metavar="FILE", help="a TOML file of settings")


def add_json(parser: ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print JSON")


def catalogs(args: Namespace) -> list[str] | None:
    return list(args.catalog) if args.catalog else None


def config(args: Namespace) -> Config:
    return as_config(args.config)
