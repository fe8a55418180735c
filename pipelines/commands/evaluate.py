import json
from argparse import Namespace
from pathlib import Path

from conjsplit.errors import ConjsplitError
from conjsplit.evaluation import coordinations_of, parse_gold, summarize
from conjsplit.metrics import MEASURES, outcomes, reliability
from conjsplit.parser import load_parser
from conjsplit.treebanks.files import read_treebank


def main(args: Namespace) -> None:
    paths = [Path(name) for name in args.treebanks]
    files = [
        f
        for p in paths
        for f in (sorted(p.rglob("[!.]*")) if p.is_dir() else [p])
        if not f.is_dir()
    ]
    sentences = [sentence for file in files for sentence in read_treebank(file)]
    if not sentences:
        raise ConjsplitError(f"There are no trees in {', '.join(args.treebanks)}. Check the path.")
    parser, _ = load_parser(args.model, args.device)
    parses = parse_gold(parser, sentences)
    summary = summarize(sentences, parses)
    if args.format == "json":
        summary["reliability"] = reliability(list(outcomes(sentences, coordinations_of(parses))))
        print(json.dumps(summary, indent=1))
        return
    print(f"Sentences: {len(sentences):,}. Coordinations: {summary['coordinations']:,}.")
    print(f"{'':8}{'precision':>10}{'recall':>10}{'F1':>10}")
    for measure in MEASURES:
        print(f"{measure:8}" + "".join(f"{score:10.1f}" for score in summary[measure].values()))
    print(f"POS tags: {summary['tag_accuracy']}% right in the sentences parsed")
