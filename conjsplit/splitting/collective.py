"""Rules on predicates that hold of the conjuncts together, or that need them to be several."""

from conjsplit.lexicons import lexicon
from conjsplit.splitting.context import Context
from conjsplit.splitting.inflection import base_forms, is_plural
from conjsplit.splitting.words import (
    ADJECTIVES,
    ADVERBS,
    AUXILIARIES,
    BE,
    DETERMINERS,
    FINITE_VERBS,
    NOUN_PHRASE,
    NOUNS,
    PLURAL_NOUNS,
    PREPOSITIONS,
    VERBS,
)

_MARKERS = lexicon("collective", "markers")
_MARKER_STARTS = frozenset(marker.split()[0] for marker in _MARKERS)
_SYMMETRIC_VERBS = lexicon("collective", "symmetric verbs")
_GROUP_VERBS = lexicon("collective", "group verbs")
_AMOUNT_VERBS = lexicon("collective", "amount verbs")
_JOINING_VERBS = lexicon("collective", "joining verbs")
_COMPOSING = lexicon("collective", "composing phrases")
_SYMMETRIC_ADJECTIVES = lexicon("collective", "symmetric adjectives")
_GROUP_ADJECTIVES = lexicon("collective", "group adjectives")
_GROUP_NOUNS = lexicon("collective", "group nouns")
_JOINING_NOUNS = lexicon("collective", "joining nouns")
_JOINT_OBJECTS = lexicon("collective", "joint objects")
_COLOURS = lexicon("collective", "colours")
_DIVIDING = lexicon("collective", "dividing words")
_UNIQUE_MODIFIERS = lexicon("collective", "unique modifiers")
_EXEMPLIFIERS = lexicon("collective", "exemplifiers")
_SECOND_PARTY = {"with", "to", "from", "against"}
_PLURAL_PRONOUNS = {"their", "theirs", "themselves", "ourselves", "they"}
_LINKING_VERBS = BE | {"become", "became", "remain", "remained", "as"}


def _listed(context: Context, at: int | None, entries: frozenset[str]) -> bool:
    return not entries.isdisjoint(base_forms(context.words.word(at)))


def is_collective(context: Context) -> bool:
    words = context.words
    if "clause" in context.kinds or context.site.word not in ("and", "&"):
        return False
    if all(words.phrase(option) in _COLOURS for option in context.options):
        return words.tag((context.shared_head or [None])[-1]) not in PLURAL_NOUNS
    if _has_marker(context):
        return True
    if not context.is_nominal and context.kinds[0] != "preposition":
        return False
    if context.is_subject or context.verb_before is not None:
        return _has_singular_verb(context) or _has_collective_predicate(context)
    if context.lies_in_subject and words.word(context.governor) in ("of", "in", "for"):
        if _has_collective_predicate(context):  # "The levels of A and B were similar"
            return True
    return _has_collective_governor(context)


def _has_marker(context: Context) -> bool:
    """Words such as "together" or "each other", anywhere in the clause."""
    words = context.words
    is_verbal = context.kinds[0] == "verb"
    for at in context.segment + context.clause_after + context.options[-1][-3:]:
        if words.folded[at] not in _MARKER_STARTS:
            continue
        for end in range(at + 1, min(at + 4, len(words)) + 1):
            marker = words.phrase(range(at, end))
            if marker not in _MARKERS or words.word(end) in ("with", "as"):
                continue
            is_discourse = words.word(end) == "," and end < context.site.start and at < 3
            if marker == "together" and (is_discourse or (is_verbal and at < context.site.end)):
                continue  # "Taken together, ..."
            if marker not in ("each other", "one another", "the same") or not is_verbal:
                return (
                    marker != "the same"
                    or context.lies_in_subject
                    and not words.has_word(
                        [later for later in context.clause_after if later > at], {"as"}
                    )
                )
    return False


def _has_singular_verb(context: Context) -> bool:
    """The writer took the subject for one thing: "Trial and error is slow"."""
    words, verb = context.words, context.verb_after
    is_singular = words.tag(verb) == "VBZ" or words.word(verb) == "was"
    distributes = words.has_word(
        context.shared_modifiers + context.options[0][:1], {"each", "every"}
    )
    return context.is_subject and is_singular and not distributes and not context.site.dropped


def _predicates(context: Context) -> list[list[int]]:
    """The words from each of the subject's verbs on."""
    verbs = subject_verbs(context) or context.clause_after[len(context.shared_head) :][:1]
    return [[at for at in context.clause_after if at >= verb] for verb in verbs]


def subject_verbs(context: Context) -> list[int]:
    """The verb after the subject, and those coordinated with it."""
    words, verb = context.words, context.verb_after
    if verb is None:
        return []
    verbs = [verb]
    for other in context.sites:
        if other.start >= context.site.end and any(at in other.options[0] for at in verbs):
            leads = [
                next((at for at in option if words.tags[at] not in ADVERBS), option[0])
                for option in other.options
            ]
            if leads[0] in verbs:
                verbs += [at for at in leads[1:] if words.tags[at] in FINITE_VERBS | {"VB"}]
    return verbs


def _has_collective_predicate(context: Context) -> bool:
    words = context.words
    for predicate in _predicates(context):
        for position, at in enumerate(predicate):
            tag, rest = words.tags[at], predicate[position + 1 :]
            if _is_collective_word(context, at, rest):
                return True
            goes_on = words.word(at) in AUXILIARIES or tag in ADVERBS | {"MD", "TO", "HYPH", "DT"}
            if not (goes_on or words.tag(at + 1) in ("TO", "HYPH") or _links(context, at)):
                break
    return False


def _links(context: Context, at: int) -> bool:
    words = context.words
    return words.tags[at] in VERBS and words.tag(at + 1) in ADJECTIVES | ADVERBS | {"VBN"}


def _is_collective_word(context: Context, at: int, rest: list[int]) -> bool:
    words = context.words
    word, tag = words.folded[at], words.tags[at]
    following = next((later for later in rest if words.tags[later] not in ADVERBS | {"RP"}), None)
    has_second_party = words.word(following) in _SECOND_PARTY and words.tag(
        None if following is None else following + 1
    ) not in ("VB",)
    if word in _GROUP_ADJECTIVES or _listed(context, at, _GROUP_NOUNS) and tag in NOUNS:
        return True
    if word in _SYMMETRIC_ADJECTIVES:
        return not has_second_party
    if tag in ADJECTIVES:
        return _listed(context, following, _GROUP_NOUNS)
    if tag not in VERBS:
        return False
    if any(f"{base} {words.word(at + 1)}" in _GROUP_VERBS for base in base_forms(word)):
        return True
    is_passive = tag == "VBN" and words.has_word(range(max(at - 3, 0), at), BE)
    if is_passive:
        return _listed(context, at, _JOINING_VERBS) and not has_second_party
    if _listed(context, at, _GROUP_VERBS):
        return not words.has_word(rest, {"with"})
    if words.has_word(rest[:3], _JOINT_OBJECTS):
        return not words.has_word(rest, {"with"})
    if _listed(context, at, _AMOUNT_VERBS):
        return words.has_tag(rest[:4], {"CD", "$"})
    is_time = words.word(following) in (
        "last",
        "next",
        "yesterday",
        "today",
        "every",
        "each",
        "one",
        "this",
    )
    has_object = (
        words.tag(following) in NOUN_PHRASE and not is_time and not _is_time_span(context, rest)
    )
    return _listed(context, at, _SYMMETRIC_VERBS) and not has_second_party and not has_object


def _is_time_span(context: Context, rest: list[int]) -> bool:
    return context.words.has_word(rest[:4], {"ago", "times", "later", "earlier"})


def _has_collective_governor(context: Context) -> bool:
    """As "a mixture of", "consists of" or "compared"."""
    words, governor = context.words, context.governor
    if _listed(context, (context.shared_head or [None])[-1], _JOINING_NOUNS):
        return words.tags[context.shared_head[-1]] not in PLURAL_NOUNS  # "an oil and water mixture"
    if governor is None:
        return False
    has_second_party = words.has_word(context.clause_after[:8], _SECOND_PARTY)
    before = [at for at in context.before if at <= governor]
    for _ in range(2):  # look through one noun, as in "the ratio of the weights of A and B"
        at = before.pop()
        if words.tags[at] in VERBS:
            is_joining = _listed(context, at, _JOINING_VERBS) and not has_second_party
            return is_joining or _listed(context, at, _COMPOSING)
        if words.tags[at] not in PREPOSITIONS | {"RP"} or not before:
            return False
        head = next((h for h in reversed(before) if words.tags[h] not in ADVERBS), before[-1])
        if any(f"{base} {words.word(at)}" in _COMPOSING for base in base_forms(words.word(head))):
            return True
        if words.word(at) in ("into", "among", "amongst") and words.has_word(
            before[-6:], _DIVIDING
        ):
            return True
        if words.word(at) not in ("of", "among", "amongst", "for"):
            return False
        if _listed(context, head, _JOINING_NOUNS) and words.word(at) != "for":
            return not words.has_word(context.clause_after[:1], {"with", "to"})
        while before and words.tags[before[-1]] in NOUN_PHRASE:
            before.pop()
        if not before:
            return False
    return False


def needs_several(context: Context) -> bool:
    """Whether other words count on a plural that one conjunct would not give."""
    words = context.words
    if (
        not context.is_nominal
        and context.kinds[0] != "modifier"
        or context.site.word not in ("and", "&")
    ):
        return False
    heads = context.shared_head
    if heads and words.tags[heads[-1]] in PLURAL_NOUNS:
        return _one_each(context) or _is_itemised(context)
    if _is_itemised(context):
        return True
    if all(is_plural(words, option + heads) for option in context.options):
        return False
    rest = context.clause_after[len(heads) :]
    if context.is_subject and words.has_word(rest, _PLURAL_PRONOUNS):
        return True
    if words.word(rest[0] if rest else None) == "," and _opens_plural_phrase(context, rest[1:]):
        return context.is_subject or words.has_word(rest[1:3], {"both", "all", "two", "three"})
    verbs = subject_verbs(context) if context.is_subject else []
    verbs += [context.relative_verb] if context.relative_verb else []
    return any(_has_plural_complement(context, verb) for verb in verbs)


def _one_each(context: Context) -> bool:
    """As "the first and second floors" or "the BRCA1 and BRCA2 genes"."""
    words = context.words
    if len(context.shared_head) > 2 or words.word(context.next) == "-":
        return False
    if not words.has_word(
        context.shared_modifiers + context.options[0][:1], {"the", "its", "his", "her"}
    ):
        return False
    lasts = [option[-1] for option in context.options]
    return all(words.word(at) in _UNIQUE_MODIFIERS or not words.forms[at].islower() for at in lasts)


def _is_itemised(context: Context) -> bool:
    """The list spells out a plural: "two metals, tin and lead", or "The winners were A and B"."""
    words, governor = context.words, context.governor
    before = [at for at in context.segment if governor is not None and at <= governor]
    if not before or not context.is_nominal or words.has_word(before[-3:], _EXEMPLIFIERS):
        return False
    word = words.word(governor)
    if word in ("are", "were") and context.verb_before is None:
        subject = [at for at in context.clause_before if at < before[-1]]
        is_definite = words.has_word(
            subject[:1], {"the", "its", "our", "their", "his", "her", "my"}
        )
        has_single = not all(is_plural(words, o + context.shared_head) for o in context.options)
        is_counted = words.has_tag(subject[:2], {"CD"})
        is_measure = words.has_tag(context.options[0], {"CD"})
        return words.tag(before[-1] - 1) != "EX" and (
            is_counted or has_single and (is_definite or not is_measure)
        )
    if word in ("is", "was") and not context.shared_head:  # "The band is Mia and Leo"
        is_name = (words.tags[option[0]] in ("NNP", "PRP") for option in context.options)
        return context.verb_before is None and words.tag(before[-1] - 1) != "EX" and all(is_name)
    if word in (":", "--", "—", "–", "namely"):
        return words.has_tag(before, {"CD"}) or words.tag(before[-1] - 1) in PLURAL_NOUNS
    if word == "," and not context.is_subject or word == "," and words.word(context.next) == ",":
        phrase = before[-7:-1]
        return (
            words.has_tag(phrase[-1:], PLURAL_NOUNS)
            or words.has_tag(phrase, {"CD"})
            and words.has_tag(phrase, PLURAL_NOUNS)
        )
    # "the proteins A and B"
    is_title = words.tag(context.previous) in PLURAL_NOUNS and context.site.label is None
    return is_title and not context.shared_head


def _opens_plural_phrase(context: Context, indexes: list[int]) -> bool:
    words = context.words
    if words.has_word(indexes[:1], {"both", "all"}):
        return True
    phrase = []
    for at in indexes:
        if words.tags[at] not in NOUN_PHRASE | ADVERBS | {"VBN", "VBG"} or (
            words.tags[at] in VERBS and words.tag(at - 1) in NOUNS
        ):
            break
        phrase.append(at)
    nouns = [at for at in phrase if words.tags[at] in NOUNS]
    opens_with_verb = words.has_tag(phrase[:1], VERBS) and words.has_tag(phrase[1:2], DETERMINERS)
    return bool(nouns) and words.tags[nouns[-1]] in PLURAL_NOUNS and not opens_with_verb


def _has_plural_complement(context: Context, verb: int) -> bool:
    """As "A and B are metals" or "A and B were used as controls"."""
    words = context.words
    rest = [at for at in context.clause_after if at >= verb]
    for position, at in enumerate(rest):
        if words.word(at) in _LINKING_VERBS and words.tag(at + 1) not in ("VBN", "VBG"):
            if _opens_plural_phrase(context, rest[position + 1 :]):
                return True
        if words.tags[at] not in VERBS | ADVERBS | {"TO"}:
            return False
    return False
