import sys
from argparse import Namespace
from typing import Any

from conjsplit.settings import SplitSettings
from pipelines.run import RunRequest, run_corpus
from pipelines.sources.records import ReadSettings


def main(args: Namespace) -> None:
    keep = tuple({field.lower(): field for field in args.keep}.values())
    request = RunRequest(
        inputs=args.inputs,
        output=args.output,
        model=args.model,
        reading=ReadSettings(
            args.lines,
            args.encoding,
            args.input_format,
            tuple(args.text_field),
            args.id_field,
            keep,
        ),
        splitting=SplitSettings(args.min_confidence, args.max_splits, args.verbatim),
        tags=args.tags,
        tagger=args.tagger,
        device=args.device,
        workers=args.workers,
        shard_bytes=args.shard_bytes,
        max_rejected=args.max_rejected,
        overwrite=args.overwrite,
        runner=args.runner,
        beam_arguments=args.beam_arguments,
    )
    print_summary(run_corpus(request), args.output)


def print_summary(manifest: dict[str, Any], output: str) -> None:
    counts = manifest["counts"]
    records, rows, status = counts["records"], counts["rows"], counts["status"]
    lines = [
        f"Records: {records['in']:,}. Sentences: {rows['sentences']:,}. "
        f"Coordinations: {rows['coordinations']:,}. "
        f"Splits: {rows['splits']:,}, {rows['asserted_splits']:,} asserted. Output: {output}"
    ]
    if records["rejected"]:
        reasons = ", ".join(f"{n:,} {reason}" for reason, n in counts["rejected_reason"].items())
        lines.append(f"Rejected records: {reasons}. The `rejected` table has the details.")
    if guessed := records["read_as_windows_1252"]:
        lines.append(
            f"Records read as Windows-1252: {guessed:,}. If that is wrong, give --encoding."
        )
    for name in ("capped", "too_long"):
        if status.get(name):
            lines.append(f"Sentences with the status {name}: {status[name]:,}.")
    print("\n".join(lines), file=sys.stderr)
