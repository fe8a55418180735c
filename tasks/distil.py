"""Raw text, labelled by a teacher model."""

import logging
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import luigi

from conjsplit.errors import ConjsplitError
from conjsplit.model_folder import DEFAULT_MODEL, open_model
from conjsplit.treebanks.catalog import DATASETS, read_raw
from conjsplit.treebanks.files import read_gold, write_gold
from conjsplit.treebanks.gold import GoldSentence
from pipelines import storage
from pipelines.local_workers import available_cores
from pipelines.shard_job import sentences_of
from pipelines.shards import SHARD_BYTES_RANGE, find_inputs, plan_shards
from pipelines.sources import read_part
from pipelines.sources.records import ReadSettings, Rejected
from tasks.base import ListParameter, Step, building, training_module
from tasks.data import Fetch

log = logging.getLogger(__name__)
SAMPLE = Path(__file__).with_name("sample.txt")
PUBLIC_TEXTS = tuple(name for name, dataset in DATASETS.items() if "raw" in dataset.splits)


class TextStep(Step):
    corpus = ListParameter(description=f"files, folders, globs, or {', '.join(PUBLIC_TEXTS)}")
    text_field = ListParameter(description="of records (default: text)")
    lines = luigi.BoolParameter(description="each line is one sentence")
    max_sentences = luigi.IntParameter(default=100_000, description="drawn from the whole corpus")
    teacher = luigi.Parameter(default=DEFAULT_MODEL, description="the model that labels them")


class Distil(TextStep):
    def label(self) -> str:
        return Path(self.teacher).name

    def requires(self) -> list[Fetch]:
        return [self.clone(Fetch, dataset=name) for name in self.corpus if name in PUBLIC_TEXTS]

    def _files(self) -> list[storage.FileInfo]:
        patterns = [name for name in self.corpus if name not in PUBLIC_TEXTS]
        return find_inputs(patterns, storage.absolute(self.work_dir))

    def ingredients(self) -> Any:
        if self.max_sentences < 1:
            raise ConjsplitError("Give --max-sentences a number above 0.")
        reading = (self._files(), self.text_field, self.lines, self.max_sentences)
        return open_model(self.teacher).checksum, reading

    def run(self) -> None:
        from conjsplit.parser import load_parser

        teacher, _ = load_parser(self.teacher, "auto")
        distillation = training_module("distillation")
        chosen = distillation.choose(self._sentences(), teacher.model.grammar, self.max_sentences)
        with building(self.folder) as scratch:
            labelled = distillation.label(teacher, chosen, available_cores())
            write_gold(labelled, scratch / "train.jsonl")

    def _sentences(self) -> Iterator[str]:
        from conjsplit.boundaries import sentence_spans

        for fetched in self.requires():
            for text in read_raw(fetched.dataset, fetched.folder):
                yield from (text[start:end] for start, end in sentence_spans(text))
        reading = ReadSettings(lines=self.lines, text_fields=tuple(self.text_field))
        shards = plan_shards(self._files(), [], reading, SHARD_BYTES_RANGE[1])
        rejected = 0
        for record in (r for shard in shards for p in shard.parts for r in read_part(p, reading)):
            if not isinstance(record, Rejected):
                yield from (source.text for source in sentences_of(record))
            elif (rejected := rejected + 1) == 1:
                log.warning(
                    "Cannot read %s at %d. %s", record.source, record.position, record.detail
                )
        if rejected:
            log.warning("Records left out as unreadable: %d.", rejected)

    def sentences(self) -> list[GoldSentence]:
        return list(read_gold(self.folder / "train.jsonl"))
