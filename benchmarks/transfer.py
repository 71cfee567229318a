"""Measure transfer to 30 labelled abstracts, and print the tables of docs/transfer.md."""

import argparse
import random
import time
import warnings
from functools import partial
from pathlib import Path
from statistics import mean, median

import citewalk
from benchmarks.tagging import CORPORA
from benchmarks.timing import header, row
from citewalk import Tagger
from citewalk.ner.fingerprints import unshared

ABSTRACTS, SEEDS = 30, range(5)
SOURCES = {
    "JNLPBA": (CORPORA["JNLPBA"][0], ["protein"], "AIMed"),
    "BC2GM": (CORPORA["BC2GM"][0], [], "NLM-Gene"),
    "WikiGold": ("wikigold/wikigold.conll.txt", ["PER"], "AIMed"),
}


def f1(tagger: Tagger, gold: list[citewalk.Document]) -> float:
    return 100 * tagger.score(gold).filter(scheme="exact")["f1"][0]


def measure(corpora: Path, name: str) -> None:
    path, source_labels, target = SOURCES[name]
    *splits, labels = CORPORA[target]
    pool, gold = (citewalk.read_corpus(corpora / split, labels) for split in splits)
    whole = citewalk.read_corpus(corpora / path, source_labels)
    source = unshared(whole, pool + gold)
    model = Tagger.train(source)
    print(f"\n{name} → {target}, without {len(whole) - len(source)} source documents that the target shares\n")
    header("Tagger", "Exact F1", "Over the seeds", "Training", "Chosen")
    row("Source alone", f"{f1(model, gold):.1f}", "", "", "")
    arms = {
        "Target alone": Tagger.train,
        "`--prior cat`": partial(Tagger.train, sources=source, prior="cat"),
        "`--prior chelba`": partial(Tagger.train, sources=model, prior="chelba"),
        "`--prior hier`": partial(Tagger.train, sources=model, prior="hier"),
        "Default, from the model": partial(Tagger.train, sources=model),
        "Default, from the corpus": partial(Tagger.train, sources=source),
        "Target alone, `--no-rescore`": partial(Tagger.train, rescore=False),
        "Default, from the model, `--no-rescore`": partial(Tagger.train, sources=model, rescore=False),
    }
    for arm, train in arms.items():
        scores, times, chosen = [], [], []
        for seed in SEEDS:
            start = time.perf_counter()
            tagger = train(random.Random(seed).sample(pool, ABSTRACTS))
            times.append(time.perf_counter() - start)
            scores.append(f1(tagger, gold))
            chosen.append(tagger.training["prior"])
        spread = f"{min(scores):.1f} to {max(scores):.1f}"
        row(arm, f"{mean(scores):.1f}", spread, f"{median(times):.1f} s", ", ".join(chosen))


def development(corpora: Path) -> None:
    """The readings of table 3.3, on the targets' training splits alone."""
    arms = {
        "Target alone": {"prior": "gauss"},
        "`chelba`": {"prior": "chelba"},
        "`hier`": {"prior": "hier"},
        "`hier --min-leaves 10`": {"prior": "hier", "min_leaves": 10},
        "`hier --no-keep-leaves`": {"prior": "hier", "keep_leaves": False},
        "`hier --trust 0.7`": {"prior": "hier", "trust": 0.7},
    }
    header("", *arms)
    for name, (path, source_labels, target) in SOURCES.items():
        model = Tagger.train(citewalk.read_corpus(corpora / path, source_labels), rescore=False)
        pool, scores = citewalk.read_corpus(corpora / CORPORA[target][0], CORPORA[target][2]), []
        for seed in SEEDS:
            dealt = random.Random(seed).sample(pool, len(pool))
            train = partial(Tagger.train, dealt[:ABSTRACTS], sources=model, rescore=False)
            scores.append([f1(train(**options), dealt[ABSTRACTS:]) for options in arms.values()])
        row(f"{name} → {target}", *(f"{mean(own):.1f}" for own in zip(*scores, strict=True)))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path)
    parser.add_argument("parts", nargs="+", choices=["test", "development"])
    corpora, parts = vars(parser.parse_args()).values()
    warnings.simplefilter("ignore", citewalk.CitewalkWarning)  # the corpora's known faults
    if "development" in parts:
        development(corpora)
    for name in SOURCES if "test" in parts else ():
        measure(corpora, name)


if __name__ == "__main__":
    main()
