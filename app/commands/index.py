"""Build the index of a catalog ahead of time, and say what was read."""

import json
from argparse import ArgumentParser, Namespace

from shopwalker.commands import options
from shopwalker.engine import catalog_paths
from shopwalker.retrieval.files.report import DETAIL, HELD_BACK, NOT_READ, FileReport
from shopwalker.retrieval.index import open_index
from shopwalker.state.codec import unstructure
from shopwalker.terminal import plain, print_table, progress
from shopwalker.turn import Pipeline

_LISTED = 20  # skipped rows; --json has them all
HOW_TO_LINK = "For a Shopify or WooCommerce export set catalog.shop_url; any other file needs a url column."


def add_arguments(parser: ArgumentParser) -> None:
    options.add_catalog(parser)
    options.add_config(parser)
    options.add_json(parser)


def run(args: Namespace) -> int:
    config = options.config(args)
    index = open_index(catalog_paths(options.catalogs(args)), config.catalog, config.load_schema(), progress)
    Pipeline(index, config)  # the optional models keep their vectors with the index
    facets = {
        attribute: {"filled": round(index.facets.filled(attribute), 4), "values": len(values)}
        for attribute, values in index.facets.counts.items()
    }
    facets = dict(sorted(facets.items(), key=lambda entry: -entry[1]["filled"]))
    if args.json:
        summary = {"products": len(index.catalog), "files": unstructure(index.reports), "facets": facets}
        print(json.dumps({**summary, "digest": index.catalog.digest, "cache": str(index.folder)}, indent=2))
        return 0
    print_table(
        ["File", "Format", "Products", "Variants", "Hidden", "Skipped"],
        [(r.path, r.format, r.products, r.variants, r.hidden, len(r.skipped)) for r in index.reports],
    )
    for title, kind in (("Skipped rows", "skipped"), ("Warnings", "warnings")):
        faults = [(r.path, fault.place, fault.reason) for r in index.reports for fault in getattr(r, kind)]
        if faults:
            more = f" (the first {_LISTED}; --json lists all)" * (len(faults) > _LISTED)
            print_table(["File", "Place", "Reason"], faults[:_LISTED], title + more)
    for report in index.reports:
        if report.columns:
            print_table(["Use", "Columns"], _columns(report), report.path)
    print_table(
        ["Facet", "Filled", "Values"],
        [(name, f"{f['filled']:.1%}", f["values"]) for name, f in facets.items()],
    )
    if unlinked := sum(not product.url for product in index.catalog):
        print(f"Products whose cards will have no link: {unlinked:,}. {HOW_TO_LINK}")
    print(plain(f"Products indexed: {len(index.catalog):,}, in {index.folder}"))
    return 0


def _columns(report: FileReport) -> list[tuple[str, str]]:
    titles = {DETAIL: "Details that shoppers see", HELD_BACK: "Held back as private", NOT_READ: "Not read"}
    listed: dict[str, list[str]] = {title: [] for title in ("Read as fields", *titles.values())}
    for column, use in report.columns.items():
        field = "" if use in titles or use == column.lower() else f" ({use})"
        listed[titles.get(use, "Read as fields")].append(column + field)
    return [(title, ", ".join(columns)) for title, columns in listed.items() if columns]
