"""The flags of `verify` and `diagram` that name rules and laws."""

import pkgutil
import sys
import tomllib
from argparse import ArgumentParser, Namespace
from contextlib import suppress
from pathlib import Path

from shopwalker.commands import options
from shopwalker.config import Config
from shopwalker.fst.changes import Version, changed_attributes
from shopwalker.fst.laws import Law
from shopwalker.fst.tables_file import load_record
from shopwalker.state import default_schema, load_schema


def add_arguments(parser: ArgumentParser, against: str) -> None:
    options.add_config(parser)
    parser.add_argument("--schema", metavar="FILE", help="a schema to use in place of the config's")
    parser.add_argument("--against", metavar="FILE", help=f"{against} this tables file, schema or config")
    parser.add_argument("--waive", metavar="LAW", action="append", default=[], help="leave out (may repeat)")
    parser.add_argument(
        "--law", metavar="MODULE:NAME", action="append", default=[], help="add a law of yours (may repeat)"
    )


def config(args: Namespace) -> Config:
    return options.config(args).changed({"schema": args.schema} if args.schema else {})


def in_force(args: Namespace) -> Version:
    settings = config(args)
    files = [Path(file).name for file in (settings.tables, settings.schema) if file]
    return Version(settings.load_tables(), settings.load_schema(), " with ".join(files) or Version().name)


def against(file: str, ours: Version) -> Version:
    """A schema file is compared with the schema alone. What another file leaves out is the stock."""
    if Path(file).suffix == ".toml":
        keys: set[str] = set()
        with suppress(OSError, ValueError):  # the loader names the cause
            keys = set(tomllib.loads(Path(file).read_text("utf-8-sig")))
        if keys & {"extends", "attributes", "dependencies"}:
            return Version(ours.tables, load_schema(file), file)
        other = Config.load(file)
        return Version(other.load_tables(), other.load_schema(), file)
    tables, schema = load_record(file, ours.schema)
    if schema is None and changed_attributes(ours.schema, default_schema()):
        print(
            f"{file} has no dependencies table, so your schema is compared with the default", file=sys.stderr
        )
    return Version(tables, schema or default_schema(), file)


def laws(args: Namespace) -> list[Law]:
    return [_imported(name) for name in args.law]


def _imported(name: str) -> Law:
    sys.path.append(str(Path.cwd()))  # as `python -m` would, so that a file beside the config is found
    try:
        found = pkgutil.resolve_name(name)
    except (ImportError, AttributeError, SyntaxError, ValueError) as error:
        raise ValueError(f"--law {name}: {error}") from error
    if not isinstance(found, Law):
        raise ValueError(f"--law {name} is no law: name a function that is decorated with @law(...)")
    return found
