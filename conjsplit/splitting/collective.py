"""Predicates that hold of the conjuncts together, and not of each."""

from conjsplit.lexicons import lexicon
from conjsplit.splitting.context import Context
from conjsplit.splitting.inflection import base_forms
from conjsplit.splitting.words import (
    ADJECTIVES,
    ADVERBS,
    AUXILIARIES,
    BE,
    NOUN_PHRASE,
    NOUNS,
    PLURAL_NOUNS,
    PREPOSITIONS,
    VERBS,
    Words,
)

_MARKERS = lexicon("collective", "markers")
_RECIPROCALS = lexicon("collective", "reciprocals")
_SUBJECT_MARKERS = lexicon("collective", "markers of a subject")
_SYMMETRIC_VERBS = lexicon("collective", "symmetric verbs")
_GROUP_VERBS = lexicon("collective", "group verbs")
_AMOUNT_VERBS = lexicon("collective", "amount verbs")
_JOINING_VERBS = lexicon("collective", "joining verbs")
_COMPOSING = lexicon("collective", "composing phrases")
_DIVIDING = lexicon("collective", "dividing words")
_SYMMETRIC_ADJECTIVES = lexicon("collective", "symmetric adjectives")
_COMPARING = lexicon("collective", "comparing words")
_GROUP_ADJECTIVES = lexicon("collective", "group adjectives")
_GROUP_NOUNS = lexicon("collective", "group nouns")
_JOINING_NOUNS = lexicon("collective", "joining nouns")
_JOINT_OBJECTS = lexicon("collective", "joint objects")
_SUMMING = lexicon("collective", "summing modifiers")
_COLOURS = lexicon("collective", "colours")
_TIME_WORDS = lexicon("collective", "time words")
_PASSIVE_AUXILIARIES = BE | lexicon("collective", "linking verbs")
_SECOND_PARTY = {"with", "to", "from", "against"}


def _listed(words: Words, at: int | None, entries: frozenset[str]) -> bool:
    return not entries.isdisjoint(base_forms(words.word(at)))


def _listed_with(words: Words, at: int, particle: int, entries: frozenset[str]) -> bool:
    return any(f"{base} {words.word(particle)}" in entries for base in base_forms(words.word(at)))


def is_collective(context: Context) -> bool:
    words = context.words
    if context.site.word == "as":  # "as well as" distributes, but not over a list of parts
        return context.is_nominal and _has_collective_governor(context)
    if "clause" in context.kinds or context.site.word not in ("and", "&"):
        return False
    if all(words.phrase(option) in _COLOURS for option in context.options):
        return not words.has_tag(context.shared_head[-1:], PLURAL_NOUNS)
    if _has_marker(context):
        return True
    if not context.is_nominal and context.kinds[0] != "preposition":
        return False
    if context.is_subject or context.verb_before is not None:
        return _has_singular_verb(context) or _has_collective_predicate(context)
    # "The levels of A and B were similar"
    modifies_subject = context.lies_in_subject and words.word(context.governor) in (
        "of",
        "in",
        "for",
    )
    if modifies_subject and (_has_collective_predicate(context) or _is_one_figure(context)):
        return True
    return _are_compared(context) or _has_collective_governor(context)


def _are_compared(context: Context) -> bool:
    """As "Yields were similar in Kent and Essex", but not "They are similar in size and shape"."""
    words, governor = context.words, context.governor
    if governor is None or words.folded[governor] not in ("in", "for", "across"):
        return False
    named = context.shared_modifiers + context.options[-1] + context.shared_head
    is_respect = all(words.tags[at] in ADJECTIVES | {"NN"} for at in named)
    return not is_respect and words.has_word(range(max(governor - 2, 0), governor), _COMPARING)


def _is_one_figure(context: Context) -> bool:
    """As "The population of A and B is 57 million", which is likely their sum."""
    words, verb = context.words, context.verb_after
    rest = [at for at in context.clause_after if verb is not None and at > verb]
    return words.word(verb) in ("is", "was") and words.has_tag(rest[:3], {"CD", "$"})


def _has_marker(context: Context) -> bool:
    """Words such as "together" or "each other", anywhere in the clause."""
    words, site = context.words, context.site
    after = context.clause_after
    clause = context.segment + context.options[-1][-4:] + after
    is_verbal = context.kinds[0] == "verb"
    for at in words.find(clause, _MARKERS):
        opens_sentence = at < min(3, site.start) and "," in words.folded[at + 1 : at + 3]
        is_its_own = is_verbal and words.folded[at] == "together" and at < site.end
        has_partner = not {"with", "as"}.isdisjoint(words.folded[at + 1 : at + 3])
        if not (opens_sentence or is_its_own or has_partner):
            return True
    if not is_verbal and words.find(clause, _RECIPROCALS):
        return True
    is_compared = words.has_word(after, {"as", "with"})
    is_in_subject = context.lies_in_subject or context.verb_before is not None
    return is_in_subject and bool(words.find(after, _SUBJECT_MARKERS)) and not is_compared


def _has_singular_verb(context: Context) -> bool:
    """The writer took the subject for one thing: "Drinking and driving is dangerous"."""
    words, verb = context.words, context.verb_after
    is_singular = words.tag(verb) == "VBZ" or words.word(verb) == "was"
    determiners = context.shared_modifiers + context.options[0][:1]
    distributes = words.has_word(determiners, {"each", "every"}) or bool(context.site.dropped)
    return context.is_subject and is_singular and not distributes


def _has_collective_predicate(context: Context) -> bool:
    """Follows each of the subject's verbs through auxiliaries, adverbs and infinitives."""
    words, after = context.words, context.clause_after
    for verb in context.subject_verbs or after[len(context.shared_head) :][:1]:
        predicate = [at for at in after if at >= verb]
        for position, at in enumerate(predicate):
            if _is_collective_word(words, at, predicate[position + 1 :]):
                return True
            tag, next_tag = words.tags[at], words.tag(at + 1)
            is_light = words.folded[at] in AUXILIARIES or tag in ADVERBS | {
                "MD",
                "TO",
                "HYPH",
                "DT",
            }
            links = tag in VERBS and next_tag in ADJECTIVES | ADVERBS | {"VBN", "VBG"}
            if not (is_light or links or next_tag in ("TO", "HYPH")):
                break
    return False


def _is_collective_word(words: Words, at: int, rest: list[int]) -> bool:
    word, tag = words.folded[at], words.tags[at]
    following = next((later for later in rest if words.tags[later] not in ADVERBS | {"RP"}), -2)
    has_second_party = words.word(following) in _SECOND_PARTY and words.tag(following + 1) != "VB"
    if word in _GROUP_ADJECTIVES or (tag in NOUNS and _listed(words, at, _GROUP_NOUNS)):
        return True
    if word in _SYMMETRIC_ADJECTIVES:
        return not has_second_party
    if tag not in VERBS:
        return tag in ADJECTIVES and _listed(words, following, _GROUP_NOUNS)
    if _listed_with(words, at, at + 1, _GROUP_VERBS):
        return not words.has_word(rest[:2], {"with"})
    if tag == "VBN" and words.has_word(range(max(at - 3, 0), at), _PASSIVE_AUXILIARIES):
        return _listed(words, at, _JOINING_VERBS) and not has_second_party
    if _listed(words, at, _GROUP_VERBS) or words.has_word(rest[:3], _JOINT_OBJECTS):
        return not words.has_word(rest, {"with"})
    if _listed(words, at, _AMOUNT_VERBS):
        return words.has_tag(rest[:4], {"CD", "$"})
    has_object = words.tag(following) in NOUN_PHRASE and not words.has_word(rest[:3], _TIME_WORDS)
    return _listed(words, at, _SYMMETRIC_VERBS) and not has_second_party and not has_object


def _has_collective_governor(context: Context) -> bool:
    """As "a mixture of", "consists of" or "compared"."""
    words, governor, after = context.words, context.governor, context.clause_after
    if context.shared_head and _listed(words, context.shared_head[-1], _JOINING_NOUNS):
        return words.tags[context.shared_head[-1]] not in PLURAL_NOUNS  # "an oil and water mixture"
    before = [at for at in context.before if governor is not None and at <= governor]
    for _ in range(2):  # look through one noun, as in "the ratio of the weights of A and B"
        if not before:
            break
        at = before.pop()
        word = words.folded[at]
        if words.tags[at] in VERBS:
            joins = _listed(words, at, _JOINING_VERBS) and not words.has_word(
                after[:8], _SECOND_PARTY
            )
            return joins or _listed(words, at, _COMPOSING)
        if words.tags[at] not in PREPOSITIONS | {"RP"} or not before:
            break
        head = words.lead(before[::-1])
        divides = word in ("into", "among", "amongst") and words.has_word(before[-6:], _DIVIDING)
        if divides or _listed_with(words, head, at, _COMPOSING):
            return True
        if word not in ("of", "among", "amongst"):
            break
        if words.has_word(before[-3:], _SUMMING):
            return True
        if _listed(words, head, _JOINING_NOUNS):
            return not words.has_word(after[:1], {"with", "to"})
        while before and words.tags[before[-1]] in NOUN_PHRASE:
            before.pop()
    return False
