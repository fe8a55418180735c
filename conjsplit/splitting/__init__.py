"""Coordinations to simple sentences. Needs words, tags and spans, and no model.

`sites` lays each coordination out and `context` finds what governs it. `decisions` applies the
rules of `units`, `form`, `pairing`, `scope`, `collective` and `plurality`. `rewrite` picks the
combinations, and `render` writes each, with the edits of `repairs`.
"""
