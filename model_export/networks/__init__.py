"""Networks. Each takes the inputs of `conjsplit.features.collate`."""
