"""What a coordination lies under: a negation, a condition, a restriction or a quantity."""

import re
from itertools import dropwhile, takewhile

from conjsplit.lexicons import lexicon
from conjsplit.splitting.context import SUBORDINATORS, Context
from conjsplit.splitting.inflection import base_forms
from conjsplit.splitting.words import (
    ADVERBS,
    BE,
    DETERMINERS,
    FINITE_VERBS,
    NOUN_PHRASE,
    NOUNS,
    PLURAL_NOUNS,
    PREPOSITIONS,
    RELATIVES,
    VERBS,
    Words,
)

_NEGATORS = lexicon("scope", "negators")
_NEGATIVE_WORDS = _NEGATORS | lexicon("scope", "negative words")
_NOT_NEGATIONS = lexicon("scope", "not negations")
_INTERVENERS = lexicon("scope", "interveners") | SUBORDINATORS | {","}
_CONDITIONS = lexicon("scope", "conditions")
_UNIVERSALS = lexicon("scope", "universals")
_EXISTENTIALS = lexicon("scope", "existentials")
_EXCLUSIVES = lexicon("scope", "exclusives")
_PROPORTIONS = lexicon("scope", "proportions")
_JOINT_CAUSES = lexicon("scope", "joint causes")
_SHARING_OUT = lexicon("scope", "sharing out")
_VAGUE_AMOUNTS = _PROPORTIONS | lexicon("scope", "vague amounts")
_HEDGES = lexicon("scope", "hedges of a number")
_MEASURE_VERBS = lexicon("scope", "verbs of measure")
_MAIN_VERBS = FINITE_VERBS | {"VB"}
_YEAR = re.compile(r"(1[7-9]|20)\d\d")


def _governing(context: Context, markers: list[int]) -> list[int]:
    """Those of the markers whose reach has not ended before the coordination."""
    return [
        at for at in markers if not _in_finished_conjunct(context, at) and _reaches(context, at)
    ]


def _in_finished_conjunct(context: Context, at: int) -> bool:
    start = context.site.start
    return any(other.start <= at < other.options[-1].start <= start for other in context.sites)


def _reaches(context: Context, marker: int) -> bool:
    """A marker's reach ends at a comma after which another clause begins."""
    words = context.words
    commas = [
        at
        for at in context.segment
        if at > marker + 1 and words.folded[at] == ","
        if not context.in_other_list(at) and words.tag(at + 1) not in RELATIVES
    ]
    if not commas:
        return True
    earlier = [at for at in context.segment if at < marker]
    is_trailing = words.has_tag(earlier, FINITE_VERBS) and not any(
        map(context.opens_clause, earlier)
    )
    if is_trailing and words.tags[marker] not in VERBS | ADVERBS | DETERMINERS:
        return True  # an "if" after the main clause runs to the end
    return not (
        words.has_tag([at for at in context.before if at > commas[0]], _MAIN_VERBS)
        or context.lies_in_subject
        or (
            context.kinds[0] in ("clause", "verb")
            and words.has_tag(context.options[0], _MAIN_VERBS)
        )
    )


def negators(context: Context) -> list[int]:
    """Negative words that may govern the coordination."""
    words = context.words
    found = [at for at in context.segment if words.folded[at] in _NEGATIVE_WORDS]
    idioms = words.find(found, _NOT_NEGATIONS)
    # "failed the test" and "failed because" deny nothing; "failed to" does.
    idioms += [at for at in found if words.folded[at][:4] == "fail" and words.word(at + 1) != "to"]
    return _governing(
        context, [at for at in found if at not in idioms and words.word(at + 1) != "-"]
    )


def surely_negated(context: Context) -> bool:
    """One plain negation, and nothing between that could take an "or" out of its reach."""
    words, found = context.words, negators(context)
    if len(found) != 1 or words.folded[found[0]] not in _NEGATORS:
        return False
    between = [at for at in context.before if at > found[0]]
    is_in_subject = words.tags[found[0]] in ("DT", "NN")
    return not (
        words.has_word(between, _INTERVENERS)
        or words.has_tag(between, RELATIVES | {"WRB", "CC", "JJR", "RBR"})
        or (words.has_tag(between[1:], FINITE_VERBS) and not is_in_subject)
        or sum(words.tags[at] in PREPOSITIONS for at in between) > 2
        or words.is_question
        or "clause" in context.kinds
    )


def has_negated_conjunct(context: Context) -> bool:
    """As "neither A nor B", "A but not B" and "not A but B": one half would lose its negation."""
    words, site = context.words, context.site
    first, last = context.options[0], context.options[-1]
    if site.word == "nor":
        return not surely_negated(context) or words.has_word(context.before + first, {"neither"})
    if context.kinds[-1] == "clause" or words.has_tag(last[:2], FINITE_VERBS):
        return False
    opening = [*range(site.parsed.joints[-1][1], last[0] + 1), *last[1:2]]
    return (
        words.word(first[0]) == "not"
        or words.word(last[0]) in ("neither", "never")
        or words.has_word(opening, {"not"})
    )


def is_condition(context: Context) -> bool:
    words, segment = context.words, context.segment
    leads = [option[0] for option in context.options]
    if words.find(leads, _CONDITIONS) == leads and "clause" not in context.kinds:
        return True
    purpose = [words.tags[at] for at in context.after[len(context.shared_head) :][:2]]
    if words.has_tag(segment[:1], {"VB"}) and purpose == ["TO", "VB"]:
        return True  # "Press Ctrl and C to copy"
    markers = [at for at in words.find(segment, _CONDITIONS) if _opens_condition(context, at)]
    if words.has_word(segment[:1], {"had", "should", "were"}) and not words.is_question:
        markers.append(segment[0])  # "Should you lose it"
    return bool(_governing(context, markers))


def _opens_condition(context: Context, at: int) -> bool:
    words = context.words
    if words.folded[at] in ("provided", "providing"):
        return (
            at == 0
            or words.word(at + 1) == "that"
            or words.tag(at + 1) == "PRP"
            or words.word(at - 1) == ","
        )
    asks_when = words.is_question and at == 0 and words.tags[at] == "WRB"
    return not asks_when and (words.tags[at] not in NOUNS or words.word(at + 1) in ("where", "in"))


def is_restriction(context: Context) -> bool:
    """Whether the conjuncts together pick out who or what the sentence is about."""
    words, before = context.words, context.clause_before
    if words.has_word(before, {"whoever", "whatever", "whichever"}):
        return True
    for position, at in enumerate(before[1:], 1):
        tag = words.tags[at]
        is_relative = tag in RELATIVES or (tag == "PRP" and words.tag(at + 1) in FINITE_VERBS)
        is_participle = tag in ("VBG", "VBN") and words.word(at - 1) != "-"
        modifies = is_relative or is_participle or words.folded[at] == "with"
        is_in_which = tag in RELATIVES and words.tag(at - 1) in PREPOSITIONS
        if modifies and _restricts(context, before[: position - is_in_which], is_relative):
            return True
    is_cause = words.has_word(before, _JOINT_CAUSES) or words.has_tag(before[:1], {"VBG", "TO"})
    if is_cause and context.lies_in_subject and not context.is_subject:
        return True
    # The conjuncts may be the restricting phrases themselves: "staff [who ...] and [who ...]".
    leads = {words.tags[option[0]] for option in context.options}
    if leads <= RELATIVES:
        return _restricts(context, before, is_relative=True)
    is_reduced = leads <= {"VBG", "VBN", "JJ"} and not context.shared_head
    return is_reduced and context.verb_after is not None and _restricts(context, before, False)


def _restricts(context: Context, lead_up: list[int], is_relative: bool) -> bool:
    """`lead_up` ends with the noun phrase that is being modified, if there is one."""
    words = context.words
    phrase: list[int] = []  # from its end backwards
    for at in reversed(lead_up):
        if words.tags[at] not in NOUN_PHRASE and not (phrase and words.folded[at] == "of"):
            break
        phrase.append(at)
    if not phrase:
        return False
    if words.has_word(phrase, _UNIVERSALS) or words.has_tag(phrase, {"JJS", "RBS"}):
        return True
    if not words.has_tag(lead_up, _MAIN_VERBS):  # a subject: "Staff who ... get"
        return is_relative or context.verb_after is not None
    is_existential = words.has_word(phrase, _EXISTENTIALS) or words.has_tag(phrase, {"CD"})
    return is_relative and not is_existential and words.tags[phrase[0]] in PLURAL_NOUNS


def is_quantified(context: Context) -> bool:
    """Under "only", "except", a share or a count, which would not hold of one conjunct."""
    rules = (_is_exclusive, _has_share_for_subject, _is_counted, _shares_out_total, _sums_up)
    return any(rule(context) for rule in rules)


def _is_exclusive(context: Context) -> bool:
    words, end = context.words, context.site.end
    markers = [at for at in words.find(context.segment, _EXCLUSIVES) if words.word(at - 1) != "not"]
    return (
        bool(_governing(context, markers))
        or (context.is_nominal and words.word(context.options[0][0]) == "only")
        or (words.word(end) in ("only", "alone") and not words.word(end + 1).isalnum())
    )


def _has_share_for_subject(context: Context) -> bool:
    """As "Half of the staff sing and dance", or "Most iodine comes from fish and milk"."""
    words, clause = context.words, context.clause_before
    verb = next((p for p, at in enumerate(clause) if words.tags[at] in VERBS), len(clause))
    if context.kinds[0] != "verb" and not words.has_tag(clause, FINITE_VERBS):
        return False
    is_most = context.is_nominal and words.has_word(clause[:1], {"most"})
    return words.has_word(clause[:verb], _PROPORTIONS) or (
        is_most and words.has_word(clause, {"from"})
    )


def _is_counted(context: Context) -> bool:
    """As "300 boys and girls" or "a third of the cats and dogs"."""
    words, governor = context.words, context.governor
    if not context.is_nominal:
        return False
    if governor and words.word(governor) == "of":
        return (
            words.word(governor - 1) in _PROPORTIONS
            or words.tag(governor - 1) == "CD"
            or _has_count(context)
        )
    return _has_count(context)


def _shares_out_total(context: Context) -> bool:
    """As "scored 50 goals for Leeds and York": the count is likely that of both together."""
    words, before = context.words, context.clause_before
    if not context.is_nominal or words.word(context.governor) not in _SHARING_OUT:
        return False
    verbs = [at for at in before if words.tags[at] in _MAIN_VERBS]
    return any(
        words.tags[at] == "CD"
        and not _YEAR.fullmatch(words.folded[at])
        and (words.tag(at - 1) == "$" or not PLURAL_NOUNS.isdisjoint(words.tags[at + 1 : at + 4]))
        for at in before[: len(before) - len(context.shared_modifiers)]
        if verbs and at > verbs[-1]
    )


def _sums_up(context: Context) -> bool:
    """As "Floods and landslides killed 40 people": the amount is likely that of both together."""
    words, site = context.words, context.site
    if not context.is_subject or site.word not in ("and", "&") or site.dropped:
        return False
    for first in context.subject_verbs:
        predicate = [at for at in context.clause_after if at >= first]
        chain = takewhile(lambda at: words.tags[at] in VERBS | ADVERBS | {"TO"}, predicate)
        verbs = [at for at in chain if words.tags[at] in VERBS]
        if not verbs or words.word(first - 1) == "each":
            continue
        is_active = not words.has_word(verbs[-2:], BE) or words.tags[verbs[-1]] == "VBG"
        is_measure = not _MEASURE_VERBS.isdisjoint(base_forms(words.folded[verbs[-1]]))
        rest = [at for at in predicate if at > verbs[-1]]
        if is_active and not is_measure and _opens_with_amount(words, rest):
            return True
    return False


def _opens_with_amount(words: Words, indexes: list[int]) -> bool:
    is_place = words.has_word(indexes[:1], {"at", "to"}) and words.phrase(indexes[:2]) != "at least"
    is_time = words.has_word(indexes[:5], {"ago", "later", "earlier"})
    amount = list(dropwhile(lambda at: words.folded[at] in _HEDGES, indexes))[:4]
    if is_place or is_time or not amount or _YEAR.fullmatch(words.folded[amount[0]]):
        return False
    if words.tags[amount[0]] not in ("CD", "$"):
        is_vague = words.folded[amount[0]] in _VAGUE_AMOUNTS
        return is_vague and words.has_word(amount[1:2], {"of", "the"})
    return (
        words.tags[amount[0]] == "$"
        or words.has_word(amount, _PROPORTIONS)
        or words.has_tag(amount, PLURAL_NOUNS)
    )


def _has_count(context: Context) -> bool:
    words = context.words
    head = (context.shared_head or context.options[-1])[-1]
    return words.tags[head] in PLURAL_NOUNS and any(
        words.tags[at] == "CD"
        and "-" not in (words.word(at - 1), words.word(at + 1))
        and not _YEAR.fullmatch(words.folded[at])
        for at in context.shared_modifiers[:2]
    )
