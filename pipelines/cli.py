"""The `conjsplit` command: its flags, and its errors as single lines."""

import argparse
import importlib
import logging
import os
import sys
from collections.abc import Callable, Sequence

import conjsplit
from conjsplit.errors import ConjsplitError, explain
from conjsplit.model_folder import DEFAULT_MODEL
from conjsplit.settings import DEVICES, TAG_MODES, SplitSettings

INPUT_FORMATS = ("text", "jsonl", "csv", "tsv", "parquet", "pubmed", "conllu")


def main(argv: Sequence[str] | None = None) -> int:
    parser = _parser()
    args, others = parser.parse_known_args(argv)
    args.beam_arguments = others
    if others and args.command in ("split", "evaluate"):
        parser.error(f"unrecognized arguments: {' '.join(others)}")
    logging.basicConfig(level=logging.ERROR, format="%(message)s")  # Beam warns of unused extras
    logging.getLogger("pipelines").setLevel(logging.INFO)
    try:
        if others:
            from pipelines.beam_pipeline import accept_options

            accept_options(others)
        importlib.import_module(f"pipelines.commands.{args.command}").main(args)
        sys.stdout.flush()
    except BrokenPipeError:  # as after `| head`
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 141
    except (ConjsplitError, OSError) as error:
        message = explain(error) if isinstance(error, OSError) else error
        print(f"conjsplit: {' '.join(str(message).splitlines())}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        resumes = " The same command will go on from here." * (args.command in ("run", "resplit"))
        print(f"conjsplit: Interrupted.{resumes}", file=sys.stderr)
        return 130
    return 0


def _number(kind: type, low: float, high: float = float("inf")) -> Callable[[str], float]:
    def parse(text: str) -> float:
        if not low <= (value := kind(text)) <= high:
            bounds = f"{low} or more" if high == float("inf") else f"from {low} to {high}"
            raise argparse.ArgumentTypeError(f"{text} is not {bounds}")
        return value

    parse.__name__ = kind.__name__
    return parse


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="conjsplit",
        description="Rewrite English sentences with conjunctions as simple sentences.",
        allow_abbrev=False,
    )
    parser.add_argument("--version", action="version", version=conjsplit.__version__)
    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")
    for add_flags in (_split, _run, _resplit, _export, _report, _evaluate):
        name, summary = add_flags.__name__[1:], add_flags.__doc__
        add_flags(commands.add_parser(name, help=summary, description=summary, allow_abbrev=False))
    return parser


def _model_flags(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--model", default=DEFAULT_MODEL, help="a bundled name or a folder (default: %(default)s)")
    add("--device", choices=DEVICES, default="auto", help="where the network runs (default: auto)")
    add(
        "--tagger",
        default="model",
        metavar="model|stanza|FOLDER",
        help="where POS tags come from (default: model)",
    )


def _text_flags(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--lines", action="store_true", help="each line is one sentence")
    parser.add_argument("--encoding", help="the input's encoding (default: detected)")


def _splitting_flags(parser: argparse.ArgumentParser, defaults: SplitSettings | None) -> None:
    add = parser.add_argument
    shown = "(default: %(default)s)" if defaults else "(default: as in the first run)"
    add(
        "--min-confidence",
        type=_number(float, 0, 1),
        metavar="P",
        help=f"leave less certain coordinations whole {shown}",
    )
    add("--max-splits", type=_number(int, 1), metavar="N", help=f"rows for one sentence {shown}")
    add(
        "--verbatim",
        action=argparse.BooleanOptionalAction,
        help="use source words only: repair no agreement, article or capital",
    )
    if defaults:
        parser.set_defaults(**vars(defaults))


def _output_flags(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--output", required=True, metavar="DIR", help="a folder or URL for the tables")
    add("--overwrite", action="store_true", help="first remove what conjsplit wrote there")


def _split(parser: argparse.ArgumentParser) -> None:
    """Split some text and print the result."""
    source = parser.add_mutually_exclusive_group(required=True)
    source.add_argument("text", nargs="?", help="the text, or - for standard input")
    source.add_argument("--file", metavar="PATH", help="read a text file")
    add = parser.add_argument
    add("--format", choices=("text", "jsonl", "conj"), default="text", help="(default: text)")
    add("--explain", action="store_true", help="show conjuncts and reasons, as on a terminal")
    _text_flags(parser)
    _model_flags(parser)
    _splitting_flags(parser, SplitSettings())


def _run(parser: argparse.ArgumentParser) -> None:
    """Split a corpus into Parquet tables. Repeat the command to resume."""
    parser.epilog = "Other options go to Beam, such as --dask_client_address or --s3_endpoint_url."
    add = parser.add_argument
    add("inputs", nargs="+", metavar="INPUT", help="files, folders, globs or URLs")
    _output_flags(parser)
    _text_flags(parser)
    add("--input-format", choices=INPUT_FORMATS, help="(default: by each file's name)")
    fields = {"action": "extend", "nargs": "+", "default": [], "metavar": "FIELD"}
    add("--text-field", **fields, help="where a record's text is (default: text)")  # type: ignore[arg-type]
    add("--id-field", metavar="FIELD", help="the field that becomes doc_id")
    add("--keep", **fields, help="fields to copy to the output")  # type: ignore[arg-type]
    _model_flags(parser)
    _splitting_flags(parser, SplitSettings())
    add("--tags", choices=TAG_MODES, default="parsed", help="which sentences get POS tags")
    add("--workers", type=_number(int, 1), metavar="N", help="processes (default: one a core)")
    add("--shard-bytes", type=_number(int, 1), metavar="N", help="input in each shard")
    add(
        "--max-rejected",
        type=_number(float, 0, 1),
        metavar="SHARE",
        help="fail if more of the records are rejected (default: 0.05, or ten records)",
    )
    add("--runner", help="a Beam runner, such as DaskRunner (default: this machine)")


def _resplit(parser: argparse.ArgumentParser) -> None:
    """Split a finished run again with other settings, without the network."""
    parser.add_argument("folder", metavar="DIR", help="a finished run")
    _output_flags(parser)
    _splitting_flags(parser, None)


def _export(parser: argparse.ArgumentParser) -> None:
    """Write a run's splits for an OpenIE tool or a search index."""
    add = parser.add_argument
    add("folder", metavar="DIR", help="a finished run")
    add("--to", required=True, choices=("lines", "conj", "bulk"))
    add("--output", metavar="PATH", help="(default: standard output)")
    add("--map", metavar="PATH", help="for lines: the table of sources (default: PATH.map.jsonl)")
    add("--unasserted", action="store_true", help="for lines and conj: include alternatives too")
    add("--index", metavar="NAME", help="for bulk: the index to name in each action")


def _report(parser: argparse.ArgumentParser) -> None:
    """Write DIR/report.html, a page about a finished run."""
    parser.add_argument("folder", metavar="DIR", help="a finished run")


def _evaluate(parser: argparse.ArgumentParser) -> None:
    """Score a model, or another system's output, against treebanks."""
    add = parser.add_argument
    add("treebanks", nargs="+", metavar="TREEBANK", help="files or folders of gold trees")
    add("--format", choices=("text", "json"), default="text", help="(default: text)")
    add("--predictions", metavar="PATH", help="score this JSON Lines file, and not a model")
    for flag, meaning in {
        "--print-sentences": "only print the sentences, for another system to parse",
        "--errors": "list every coordination that is not exactly right",
        "--gold-tags": "give the treebank's POS tags to the model",
        "--paper-coordinators": "count only and, or, but, nor and and/or",
        "--strip-quotes": "take quotation marks out of bracketed trees",
    }.items():
        add(flag, action="store_true", help=meaning)
    _model_flags(parser)
