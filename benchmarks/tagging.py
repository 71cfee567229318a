"""Time the tagger beside python-crfsuite on BC2GM, or measure its accuracy, and print the docs' tables."""

import argparse
import tempfile
import time
import warnings
from collections import deque
from pathlib import Path
from statistics import median

import pycrfsuite

import citewalk
from benchmarks.tagging_peer import tokens_and_features
from benchmarks.timing import header, process, row, seconds
from citewalk.graph.walks.threads import Workers
from citewalk.ner import training
from citewalk.ner.crf import crfsuite
from citewalk.ner.crf.optimiser import Stop
from citewalk.ner.examples import Examples
from citewalk.ner.settings import TrainSettings

CRFSUITE_STOP = Stop(1e-5, 100_000)  # its own defaults
TEXTS = ("bionlp11-epi", "bionlp13-pc", "genia-event", "aimed")
CORPORA = {
    "BC2GM": ("bc2gm/train", "bc2gm/test", []),
    "JNLPBA": ("jnlpba/jnlpba.tar.xz/standoff/train", "jnlpba/jnlpba.tar.xz/standoff/test", []),
    "NLM-Gene": ("nlm-gene/NLMgene_Train.PubTator", "nlm-gene/NLMgene_Test.PubTator", ["Gene"]),
    "GNormPlus": ("gnormplus/GNormPlus_Train.PubTator", "gnormplus/GNormPlus_Test.PubTator", ["Gene"]),
    "AIMed": ("aimed/AIMed-train.xml", "aimed/AIMed-test.xml", []),
    "WNUT17": ("wnut17/wnut17train.conll", "wnut17/emerging.test.annotated", []),
}


def accuracy(corpora: Path) -> None:
    header("Corpus", "Features", "Scheme", "Precision", "Recall", "F1", "Training")
    for name, (train, test, labels) in CORPORA.items():
        documents, gold = (citewalk.read_corpus(corpora / split, labels) for split in (train, test))
        for features in ("rich", "thesis"):
            start = time.perf_counter()
            tagger = citewalk.Tagger.train(documents, features=features)
            took = f"{time.perf_counter() - start:.0f} s"
            for scheme, _, *shares, _, _ in tagger.score(gold).filter(label="all").iter_rows():
                if scheme in ("exact", "bc2gm"):
                    row(name, features, scheme, *(f"{100 * share:.1f}" for share in shares), took)


def development(corpora: Path, documents: list[citewalk.Document]) -> None:
    held_out = set(citewalk.read_list(corpora / "bc2gm/devel.ids"))
    train, gold = ([d for d in documents if (d.id in held_out) == wanted] for wanted in (False, True))
    plain = citewalk.Tagger.train(train, rescore=False)
    tokenised = citewalk.read_corpus(corpora / "bc2gm/conll/train.tsv")
    header("On BC2GM's development split", "Exact F1", "Official F1")
    for name, table in {
        "Default": citewalk.Tagger.train(train).score(gold),
        "`--no-rescore`": plain.score(gold),
        "`--viterbi`": plain.score(gold, threshold=None),
        "Trained on the tokenised CoNLL copy": citewalk.Tagger.train(tokenised).score(gold),
    }.items():
        row(name, *(f"{100 * table.filter(scheme=scheme)['f1'].item():.1f}" for scheme in ("exact", "bc2gm")))


def training_speed(documents: list[citewalk.Document], features: str) -> None:
    settings = TrainSettings(features=features)
    examples = Examples.of(documents, ["GENE"], settings)
    families = training.make_extractor(examples.words, settings, (), Workers()).families(examples.words, None)
    problem = examples.problem(examples.vocabulary(families).design(families, len(examples.words.tokens)))
    trainer, ticks = crfsuite.loaded_trainer(problem, settings.prior_variance, 0, CRFSUITE_STOP), [time.perf_counter()]
    optimum = crfsuite.solve(trainer, problem, CRFSUITE_STOP, lambda _: ticks.append(time.perf_counter()))
    peer = ticks[-1] - ticks[0]  # up to its last iteration
    del trainer
    row(features, "python-crfsuite", f"{optimum.objective:.2f}", optimum.iterations, f"{peer:.1f} s", "")
    tolerance = 4 * CRFSUITE_STOP.tolerance
    for threads in (None, 1):
        while True:
            start = time.perf_counter()
            facts = citewalk.Tagger.train(
                documents, features=features, tolerance=tolerance, rescore=False, threads=threads
            ).training
            took = time.perf_counter() - start
            if facts["objective"] <= optimum.objective or tolerance < 1e-7:
                break
            tolerance /= 2
        name = "citewalk, one thread" if threads else "citewalk"
        row(features, name, f"{facts['objective']:.2f}", facts["iterations"], f"{took:.1f} s", f"{peer / took:.0f}x")


def peer_tagger(documents: list[citewalk.Document], path: Path) -> pycrfsuite.Tagger:
    """Briefly trained, with three tags to citewalk's five: only its speed of tagging matters."""
    trainer = pycrfsuite.Trainer(params={"max_iterations": 20}, verbose=False)
    for document in documents:
        tokens, features = tokens_and_features(document.text)
        starts = {mention.start for mention in document.mentions}
        inside = {offset for mention in document.mentions for offset in range(mention.start, mention.end)}
        trainer.append(features, ["B" if t.start() in starts else "I" if t.start() in inside else "O" for t in tokens])
    trainer.train(str(path))
    (tagger := pycrfsuite.Tagger()).open(str(path))
    return tagger


def tagging_speed(documents: list[citewalk.Document], inputs: dict[str, list[str]], scratch: Path) -> None:
    peer = peer_tagger(documents, scratch / "peer")
    taggers = {features: citewalk.Tagger.load(scratch / features) for features in ("thesis", "rich")}
    header("Text", "Tagger", "Tokens a second", "Against the peer")
    for name, texts in inputs.items():
        count = sum(len(tokens_and_features(text)[0]) for text in texts)

        def rate(tag_all, count=count, texts=texts) -> float:
            return count / median(seconds(lambda: deque(tag_all(texts), 0)) for _ in range(5))

        base = rate(lambda texts: (peer.tag(tokens_and_features(text)[1]) for text in texts))
        row(f"{name}, {count:,} tokens", "python-crfsuite, thesis", f"{base:,.0f}", "")
        for features, tagger in taggers.items():
            for threads in (None, 1):
                ours = rate(lambda texts, tagger=tagger, threads=threads: tagger.tag(texts, threads=threads))
                row("", f"citewalk, {features}{', one thread' * bool(threads)}", f"{ours:,.0f}", f"{ours / base:.1f}x")
    one = texts[0]
    for features, tagger in taggers.items():
        took = median(seconds(lambda tagger=tagger: list(tagger.tag(one))) for _ in range(50))
        print(f"One call for one abstract, {features}: {1e3 * took:.1f} ms")


def commands(corpora: Path, abstracts: list[str], scratch: Path) -> None:
    header("Command", "thesis", "rich")

    def both(name: str, command, runs: int = 3) -> None:
        row(name, *(process(scratch, [command(features)] * runs)[1] for features in ("thesis", "rich")))

    train = ["ner", "train", corpora / "bc2gm/train"]
    both("`ner train` on BC2GM", lambda features: [*train, "--features", features, "--out", scratch / features], 1)
    both("`ner score` on its test set", lambda features: ["ner", "score", scratch / features, corpora / "bc2gm/test"])
    for texts in (abstracts[:1], abstracts, abstracts * 5, abstracts * 25):
        with (scratch / "input.jsonl").open("w") as stream:
            citewalk.write_documents((citewalk.Document("", text) for text in texts), "jsonl", stream)
        name = f"`ner tag` on {len(texts):,} abstracts"
        both(name, lambda features: ["ner", "tag", scratch / features, scratch / "input.jsonl"], 1)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path)
    parser.add_argument(
        "parts", nargs="+", choices=["accuracy", "development", "tagging", "thesis-training", "rich-training"]
    )
    corpora, parts = vars(parser.parse_args()).values()
    warnings.simplefilter("ignore", citewalk.CitewalkWarning)  # the corpora's known faults
    documents = citewalk.read_corpus(corpora / "bc2gm/train")
    list(citewalk.Tagger.train(documents[:500]).tag("Compiles, or loads what was compiled."))
    if "accuracy" in parts:
        accuracy(corpora)
    if "development" in parts:
        development(corpora, documents)
    if "tagging" in parts:
        abstracts = [document.text for document in citewalk.read_documents([corpora / name for name in TEXTS])]
        sentences = [document.text for document in citewalk.read_documents(corpora / "bc2gm/test")]
        with tempfile.TemporaryDirectory() as folder:
            commands(corpora, abstracts, Path(folder))
            tagging_speed(documents, {"BC2GM's test set": sentences, "Abstracts": abstracts}, Path(folder))
    if sets := [part.removesuffix("-training") for part in parts if part.endswith("-training")]:
        header("Features", "Trainer", "Objective", "Iterations", "Time", "Against the peer")
        for features in sets:
            # CRFsuite takes too long with rich features on them all.
            training_speed(documents[:: 5 if features == "rich" else 1], features)


if __name__ == "__main__":
    main()
