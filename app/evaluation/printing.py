"""The reports of `evaluate`, `ablate` and `tune`, as tables for a terminal."""

from typing import Any

from shopwalker.terminal import print_table

SCORES = {"sessions": "Score", "requests": "MRR@10", "cases": "Passed"}
OFFICIAL = {"hit_rate": ("Hit@10", ".3f"), "mrr": ("MRR", ".3f"), "mttc": ("MTTC", ".2f")}


def print_evaluation(report: dict[str, Any]) -> None:
    kind, agents = report["kind"], report["agents"]
    official = OFFICIAL if kind == "sessions" else {}
    for agent in agents:
        groups = agent["scenarios"] if len(agent["scenarios"]) > 1 else {}
        print_table(
            ["Kind" if kind == "cases" else "Scenario", "Count", SCORES[kind], "95% interval"]
            + [label for label, _ in official.values()],
            [
                [name, str(group["count"]), f"{group['score']:.4f}", _interval(group)]
                + [format(group[key], form) for key, (_, form) in official.items()]
                for name, group in [("overall", agent["overall"]), *groups.items()]
            ],
            title=agent["name"],
        )
    print_table(
        ["Agent", SCORES[kind], "Less shopwalker", "Median ms", "p99 ms"],
        [
            [
                agent["name"],
                f"{agent['overall']['score']:.4f}",
                _difference(agent["difference"]) if agent["difference"] else "",
                *(f"{agent['latency_ms'][key]:.2f}" for key in ("median", "p99")),
            ]
            for agent in agents
        ],
        title=f"{report['suite']['count']} {kind}, {report['catalog']['products']:,} products, "
        f"seed {report['seed']}",
    )
    if wasted := [[a["name"], str(a["errors"]), a["first_error"]] for a in agents if a["errors"]]:
        print_table(["Agent", "Turns", "First cause"], wasted, title="Turns wasted by faults")
    if failed := [[f["id"], "\n".join(f["said"]), "\n".join(f["problems"])] for f in agents[0]["failures"]]:
        print_table(["Case", "Said", "Problem"], failed, title="Failing cases")


def print_ablation(report: dict[str, Any]) -> None:
    played = [part for part in report["parts"] if not part["skipped"]]
    for place, suite in enumerate(report["suites"]):
        rows = [["as configured", "", f"{suite['score']:.4f}", ""]]
        for part in played:
            result = part["results"][place]
            rows.append(
                [part["key"], part["turned"], f"{result['score']:.4f}", _difference(result["difference"])]
            )
        print_table(["Part", "Turned", "Score", "Change"], rows, title=f"{suite['name']} ({suite['count']})")
    if skipped := [[part["key"], part["skipped"]] for part in report["parts"] if part["skipped"]]:
        print_table(["Part", "Cause"], skipped, title="Not played")


def print_tuning(report: dict[str, Any]) -> None:
    print_table(
        ["Setting", "Before", "After"],
        [[key, str(value["before"]), str(value["after"])] for key, value in report["settings"].items()],
        title=f"{report['trials']} trials, {report['pruned']} pruned",
    )
    sets = [report["fitted"] | {"name": "fitted on"}]
    sets += [suite | {"name": f"held out: {suite['name']}"} for suite in report["held_out"]]
    print_table(
        ["Sessions", "Count", "Before", "After", "Change"],
        [
            [
                one["name"],
                str(one["count"]),
                f"{one['before']:.4f}",
                f"{one['after']:.4f}",
                _difference(one["difference"]) if "difference" in one else "",
            ]
            for one in sets
        ],
    )


def _interval(group: dict[str, Any], form: str = ".4f") -> str:
    return f"[{', '.join(format(end, form) for end in group['interval'])}]"


def _difference(difference: dict[str, Any]) -> str:
    return f"{difference['mean']:+z.4f} {_interval(difference, '+z.4f')}"
