import argparse
from collections import Counter
from collections.abc import Iterator, Sequence

from shopwalker.language.framer import Framer
from shopwalker.language.labels import Move
from shopwalker.language.model import WEIGHTS, Model
from shopwalker.training import examples
from shopwalker.training.examples import Example
from shopwalker.training.imagination import Imagination
from shopwalker.training.train import train
from shopwalker.training.vectors import pretrained


def misread(model: Model, unseen: Sequence[Example]) -> Iterator[tuple[str, str, str]]:
    """For each example and each decision in it: the decision, the message, and what is wrong, if anything."""
    for sample in map(Imagination(unseen).sample, unseen):
        frame = Framer(model, sample.mentions, sample.setting, list(Move)).frame()
        said = [each for clause in frame for each in clause.said]
        marked = [
            (sample.mentions[p.start : p.end], p.role, p.stance) for *_, own in sample.clauses for p in own
        ]
        right = {m.start: (m.text, role, stance) for mentions, role, stance in marked for m in mentions}
        found = {m.start: (m.text, each.role, each.stance) for each in said for m in each.mentions}
        answers = {
            "moves": ({str(s.move) for s, *_ in sample.clauses}, {str(clause.move) for clause in frame}),
            "roles": tuple({f"{text}:{role}" for text, role, _ in one.values()} for one in (right, found)),
            "stances": tuple(
                {f"{one[at][0]}:{one[at][2]}" for at in right.keys() & found} for one in (right, found)
            ),
        }
        for decision, (meant, read) in answers.items():
            yield (
                decision,
                sample.text,
                f"{sorted(meant - read)}, not {sorted(read - meant)}" * (meant != read),
            )


def main() -> None:
    parser = argparse.ArgumentParser(description="Train the reader's model on its examples.")
    parser.add_argument(
        "--check", action="store_true", help="hold a fifth out, list its misreadings, save nothing"
    )
    known = [example for path in examples.FILES for example in examples.load(path)]
    if not parser.parse_args().check:
        train(known, *pretrained()).save(WEIGHTS)
        return
    unseen = [example for example in known[::5] if example.file != "cues"]
    rest = [example for at, example in enumerate(known) if at % 5 or example.file == "cues"]
    faults = [row for row in misread(train(rest, *pretrained()), unseen) if row[2]]
    print(*(" | ".join(row) for row in sorted(faults)), sep="\n")
    for decision, wrong in Counter(decision for decision, *_ in faults).items():
        print(f"{decision}: all right in {len(unseen) - wrong} of {len(unseen)} messages")


if __name__ == "__main__":
    main()
