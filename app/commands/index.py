"""Build the index of a catalog ahead of time, and say what was read."""

import json
from argparse import ArgumentParser, Namespace

from shopwalker.commands import options
from shopwalker.engine import catalog_paths
from shopwalker.retrieval.index import open_index
from shopwalker.state.codec import unstructure
from shopwalker.terminal import plain, print_table, progress
from shopwalker.turn import Pipeline

_LISTED = 20  # skipped rows; --json has them all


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
    for title, kind in (("Skipped rows", "skipped"), ("Unusable values in rows that were kept", "warnings")):
        faults = [(r.path, fault.place, fault.reason) for r in index.reports for fault in getattr(r, kind)]
        if faults:
            more = f" (the first {_LISTED}; --json lists all)" * (len(faults) > _LISTED)
            print_table(["File", "Place", "Reason"], faults[:_LISTED], title + more)
    print_table(
        ["Facet", "Filled", "Values"],
        [(name, f"{f['filled']:.1%}", f["values"]) for name, f in facets.items()],
    )
    print(plain(f"Products indexed: {len(index.catalog):,}, in {index.folder}"))
    return 0
