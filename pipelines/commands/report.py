from argparse import Namespace

from pipelines.report import write_report


def main(args: Namespace) -> None:
    print(write_report(args.folder))
