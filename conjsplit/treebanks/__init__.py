"""Readers that turn treebanks into `GoldSentence` records."""
