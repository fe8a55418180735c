from argparse import Namespace
from dataclasses import fields

from conjsplit.settings import SplitSettings
from pipelines.commands.run import print_summary
from pipelines.resplit import resplit_run


def main(args: Namespace) -> None:
    given = {field.name: getattr(args, field.name) for field in fields(SplitSettings)}
    changes = {name: value for name, value in given.items() if value is not None}
    print_summary(resplit_run(args.folder, args.output, changes, args.overwrite), args.output)
