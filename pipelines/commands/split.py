import io
import os
import re
import sys
from argparse import Namespace
from collections.abc import Iterable, Iterator
from contextlib import nullcontext
from typing import Any

from conjsplit import ConjsplitError, Sentence, Splitter
from conjsplit.drawing import terminal
from pipelines import exports
from pipelines.sources.lines import Encoding, check_encoding, check_is_text, stream_lines
from pipelines.sources.records import Unreadable, storable
from pipelines.sources.streams import open_stream, peek


def main(args: Namespace) -> None:
    check_encoding(args.encoding)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", newline="\n")
    splitter = Splitter(
        args.model,
        device=args.device,
        min_confidence=args.min_confidence,
        max_splits=args.max_splits,
        verbatim=args.verbatim,
        tagger=args.tagger,
    )
    if args.device == "auto" and sys.stderr.isatty():
        print(f"Device: {splitter.device}.", file=sys.stderr)
    lines = _input_lines(args)
    if not args.lines:
        sentences: Iterable[Sentence] = _running_text(splitter, lines)
    elif args.text == "-" and sys.stdin.isatty():  # answer each line as it is typed
        sentences = (s for line in lines for s in splitter.split(line.rstrip("\r\n"), lines=True))
    else:
        sentences = splitter.split((line.rstrip("\r\n") for line in lines), lines=True)
    sys.stdout.writelines(_formatted(sentences, args))


def _formatted(sentences: Iterable[Sentence], args: Namespace) -> Iterable[str]:
    if args.format == "jsonl":
        return (exports.json_line(sentence.to_dict()) for sentence in sentences)
    if args.format == "conj":
        return exports.conj(sentences, unasserted=False)
    if args.explain or sys.stdout.isatty():
        colour = sys.stdout.isatty() and not os.environ.get("NO_COLOR")
        return (terminal(sentence, colour) for sentence in sentences)
    splits = (split for sentence in sentences for split in sentence.splits)
    return (exports.one_line(split.text) + "\n" for split in splits if split.asserted)


def _input_lines(args: Namespace) -> Iterator[str]:
    """With their line endings."""
    if not args.file and args.text != "-":
        yield from re.findall(r"[^\r\n]*(?:\r\n|\r|\n)|[^\r\n]+", storable(args.text)) or [""]
        return
    opened: Any = open_stream(args.file) if args.file else nullcontext((sys.stdin.buffer, False))
    place = args.file or "standard input"
    with opened as (stream, _):
        try:
            head = peek(stream)
            encoding = Encoding(head, args.encoding)
            check_is_text(head, encoding)
            stream.read(encoding.skipped)
            for number, line in enumerate(stream_lines(stream, encoding, 0), 1):
                place = f"line {number} of {args.file or 'standard input'}"
                yield encoding.decode(line.raw)
        except Unreadable as fault:
            raise ConjsplitError(f"Cannot read {place}. {fault.detail}") from None


def _running_text(splitter: Splitter, lines: Iterable[str]) -> Iterator[Sentence]:
    """A paragraph at a time, with offsets in the whole text."""
    starts = [0]

    def paragraphs() -> Iterator[str]:
        gathered: list[str] = []
        for line in lines:
            gathered.append(line)
            if line.isspace():
                starts.append(starts[-1] + sum(map(len, gathered)))
                yield "".join(gathered)
                gathered = []
        yield "".join(gathered)

    for sentence in splitter.split(paragraphs()):
        sentence.start += starts[sentence.document]
        yield sentence
