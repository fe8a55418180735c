"""Coordinations to simple sentences. Needs words, tags and spans, and no model.

`sites` lays each coordination out, `context` finds what governs it, `decisions` applies the rules
of `form`, `scope` and `collective`, `rewrite` picks the combinations, and `render` writes each.
"""
