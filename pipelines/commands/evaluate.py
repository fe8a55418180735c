import json
from argparse import Namespace
from pathlib import Path

from conjsplit.errors import ConjsplitError
from conjsplit.evaluation import coordinations_of, parse_gold, tag_accuracy
from conjsplit.parser import load_parser
from conjsplit.predictions import read_predictions
from conjsplit.scorecard import as_text, errors, scorecard
from conjsplit.treebanks.files import read_treebank
from conjsplit.treebanks.gold import GoldSentence, keep_paper_coordinators


def main(args: Namespace) -> None:
    sentences = _sentences(args)
    if args.print_sentences:
        print("\n".join(" ".join(sentence.words) for sentence in sentences))
        return
    more: dict[str, object] = {}
    if args.predictions:
        predictions = read_predictions(Path(args.predictions), sentences)
    else:
        parser, _ = load_parser(args.model, args.device, tagger=args.tagger)
        parses = parse_gold(parser, sentences, args.gold_tags)
        predictions = coordinations_of(parses)
        more["tag_accuracy"] = tag_accuracy(sentences, parses)
    if args.errors:
        more["errors"] = list(errors(sentences, predictions))
    card = scorecard(sentences, predictions) | more
    print(json.dumps(card, indent=1) if args.format == "json" else as_text(card))


def _sentences(args: Namespace) -> list[GoldSentence]:
    paths = [Path(name) for name in args.treebanks]
    files = [f for p in paths for f in (sorted(p.rglob("[!.]*")) if p.is_dir() else [p])]
    sentences = [s for f in files if not f.is_dir() for s in read_treebank(f, args.strip_quotes)]
    if not sentences:
        raise ConjsplitError(f"There are no trees in {', '.join(args.treebanks)}. Check the path.")
    return [*map(keep_paper_coordinators, sentences)] if args.paper_coordinators else sentences
