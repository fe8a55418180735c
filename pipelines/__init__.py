"""Corpora to Parquet tables, and the `conjsplit` command.

Only `pipelines.transforms.SplitSentences` and `pipelines.transforms.SplitterHandler` are public.
"""
