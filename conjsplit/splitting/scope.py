"""Rules on what a coordination lies under: a negation, a condition, a restriction, "between"."""

from conjsplit.lexicons import lexicon
from conjsplit.splitting.context import SUBORDINATORS, Context
from conjsplit.splitting.words import (
    ADVERBS,
    DETERMINERS,
    FINITE_VERBS,
    NOUN_PHRASE,
    NOUNS,
    PLURAL_NOUNS,
    PREPOSITIONS,
    RELATIVES,
    VERBS,
)

_NEGATORS = lexicon("scope", "negators")
_NEGATIVE_WORDS = _NEGATORS | lexicon("scope", "negative words")
_NOT_NEGATIONS = lexicon("scope", "not negations")
_INTERVENERS = lexicon("scope", "interveners")
_CONDITIONS = lexicon("scope", "conditions")
_UNIVERSALS = lexicon("scope", "universals")
_EXISTENTIALS = lexicon("scope", "existentials")
_EXCLUSIVES = lexicon("scope", "exclusives")
_PROPORTIONS = lexicon("scope", "proportions")
_JOINT_CAUSES = lexicon("scope", "joint causes")
_CONTRASTS = lexicon("scope", "contrasts")


def _matches(context: Context, indexes: list[int], entries: frozenset[str]) -> list[int]:
    """Where entries of up to three words begin."""
    folded = context.words.folded
    return [
        at
        for at in indexes
        if folded[at] in entries
        or " ".join(folded[at : at + 2]) in entries
        or " ".join(folded[at : at + 3]) in entries
    ]


def _still_governs(context: Context, marker: int) -> bool:
    """A marker's reach ends with its clause: at a comma, if that clause came first or was an aside."""
    words = context.words
    between = [at for at in context.segment if at > marker]
    commas = [at for at in between if words.folded[at] == "," and not context.in_other_list(at)]
    commas = [at for at in commas if words.tag(at + 1) not in RELATIVES and at > marker + 1]
    if not commas:
        return True
    earlier = [at for at in context.segment if at < marker]
    opened_by_comma = [at for at in earlier if context.opens_clause(at)]
    if words.has_tag(earlier, FINITE_VERBS) and not opened_by_comma:
        return words.tag(marker) not in VERBS | ADVERBS | DETERMINERS or not _starts_clause(
            context, commas[-1]
        )
    return not _starts_clause(context, commas[-1]) and not _starts_clause(context, commas[0])


def _starts_clause(context: Context, comma: int) -> bool:
    """Whether the main verb, or the coordination as its subject, comes after this comma."""
    following = [at for at in context.before if at > comma]
    return (
        context.words.has_tag(following, FINITE_VERBS | {"VB"})
        or context.lies_in_subject
        or (
            context.kinds[0] in ("clause", "verb")
            and context.words.has_tag(context.options[0], FINITE_VERBS | {"VB"})
        )
    )


def negators(context: Context) -> list[int]:
    """Negative words that may govern the coordination."""
    words = context.words
    found = [at for at in context.segment if words.folded[at] in _NEGATIVE_WORDS]
    return [
        at
        for at in found
        if not _matches(context, [at], _NOT_NEGATIONS)
        and words.word(at + 1) != "-"
        and not _in_finished_conjunct(context, at)
        and _still_governs(context, at)
    ]


def _in_finished_conjunct(context: Context, at: int) -> bool:
    return any(
        other.start <= at < other.options[-1].start <= context.site.start for other in context.sites
    )


def surely_negated(context: Context) -> bool:
    """One plain negation, and nothing between that could take the "or" out of its reach."""
    words, found = context.words, negators(context)
    if len(found) != 1 or words.folded[found[0]] not in _NEGATORS:
        return False
    between = [at for at in context.before if at > found[0]]
    return not (
        words.has_word(between, _INTERVENERS | SUBORDINATORS | {","})
        or words.has_tag(between, RELATIVES | {"WRB", "CC", "JJR", "RBR"})
        or (words.tags[found[0]] not in ("DT", "NN") and words.has_tag(between, FINITE_VERBS))
        or sum(words.tags[at] in PREPOSITIONS for at in between) > 2
        or words.word(len(words) - 1) == "?"
        or "clause" in context.kinds
    )


def has_negated_conjunct(context: Context) -> bool:
    """As "neither A nor B", "A but not B" and "not A but B": one half would lose its negation."""
    words, site = context.words, context.site
    first, last = context.options[0], context.options[-1]
    if site.word == "nor":
        return not surely_negated(context) or words.has_word(context.before + first, {"neither"})
    start = site.parsed.joints[-1][1]
    opening = words.unbracketed(range(start, last[0] + 1)) + last[1:2]
    if context.kinds[-1] == "clause" or words.has_tag(last[:2], FINITE_VERBS):
        return False
    if words.word(first[0]) == "not" or words.word(last[0]) in _CONTRASTS:
        return True
    return words.has_word([at for at in opening if words.tags[at] in ADVERBS], {"not"})


def is_condition(context: Context) -> bool:
    words = context.words
    leads = [option[0] for option in context.options]
    if len(_matches(context, leads, _CONDITIONS)) == len(leads) and "clause" not in context.kinds:
        return True
    markers = _matches(context, context.segment, _CONDITIONS)
    first = context.segment[0] if context.segment else None
    if first is not None and words.word(first) in ("had", "should", "were"):
        markers += [first] * (words.word(len(words) - 1) != "?")  # "Should you lose it"
    is_question = words.word(len(words) - 1) == "?"
    return any(
        _still_governs(context, at) and not (is_question and at == 0 and words.tag(at) == "WRB")
        for at in markers
        if words.tags[at] not in NOUNS and not _in_finished_conjunct(context, at)
        if words.word(at) not in ("provided", "providing") or words.word(at + 1) == "that" or not at
    )


def is_restriction(context: Context) -> bool:
    """Whether the conjuncts together pick out who or what the sentence is about."""
    words, before = context.words, context.clause_before
    for position in reversed(range(len(before))):
        at = before[position]
        word, tag = words.folded[at], words.tags[at]
        follows_noun = position > 0 and words.tags[before[position - 1]] in NOUN_PHRASE
        if word in ("whoever", "whatever", "whichever"):
            return True
        if not follows_noun:
            continue
        is_relative = tag in RELATIVES or (tag == "PRP" and words.tag(at + 1) in FINITE_VERBS)
        is_reduced = (
            word in ("with", "having") or tag in ("VBG", "VBN") and words.tag(at - 1) != "HYPH"
        )
        if (is_relative or is_reduced) and _restricts(context, before[:position], is_relative):
            return True
    if context.lies_in_subject and not context.is_subject:
        return words.has_word(before, _JOINT_CAUSES) or words.has_tag(before[:1], {"VBG", "TO"})
    # The conjuncts may be the restricting phrases themselves: "staff [who ...] and [who ...]".
    leads = {words.tags[option[0]] for option in context.options}
    if words.tag(context.previous) in NOUN_PHRASE and leads <= RELATIVES | {"VBG", "VBN", "JJ"}:
        if not context.shared_head and (leads <= RELATIVES or context.verb_after is not None):
            return _restricts(context, before, bool(leads & RELATIVES))
    return False


def _restricts(context: Context, lead_up: list[int], is_relative: bool) -> bool:
    """`lead_up` ends with the noun phrase that is being modified."""
    words = context.words
    start = len(lead_up)
    while start and (
        words.tags[lead_up[start - 1]] in NOUN_PHRASE or words.word(lead_up[start - 1]) == "of"
    ):
        start -= 1
    phrase = lead_up[start:]
    if not phrase:
        return False
    if words.has_word(phrase, _UNIVERSALS) or words.has_tag(phrase, {"JJS", "RBS"}):
        return True
    if not words.has_tag(lead_up, FINITE_VERBS | {"VB"}):  # a subject: "Staff who ... get"
        return is_relative or context.verb_after is not None
    is_existential = words.has_word(phrase, _EXISTENTIALS) or words.has_tag(phrase, {"CD"})
    return is_relative and not is_existential and words.tags[phrase[-1]] in PLURAL_NOUNS


def is_quantified(context: Context) -> bool:
    """Under "only", "except", a count or a share, which would not hold of one conjunct."""
    words = context.words
    exclusives = _matches(context, context.segment, _EXCLUSIVES)
    if any(words.word(at - 1) != "not" and _still_governs(context, at) for at in exclusives):
        return True
    if words.word(context.options[0][0]) == "only" and context.is_nominal:
        return True
    if words.word(context.next) in ("only", "alone") and not words.is_word(
        min(context.site.end + 1, len(words) - 1)
    ):
        return True
    clause = context.clause_before
    shares = [at for at in clause if words.folded[at] in _PROPORTIONS]
    shares += [at for at in clause[:1] if words.folded[at] == "most" and context.is_nominal]
    if shares and not words.has_tag([at for at in clause if at < shares[0]], VERBS):
        # "Half of the staff sing and dance", "Most iodine comes from fish and milk"
        if context.kinds[0] == "verb" or words.has_tag(clause, FINITE_VERBS):
            return True
    if not context.is_nominal:
        return False
    governor = context.governor
    if governor and words.word(governor) == "of":
        if words.word(governor - 1) in _PROPORTIONS or words.tag(governor - 1) == "CD":
            return True
    counts = [at for at in context.shared_modifiers[:2] if words.tags[at] == "CD"]
    head = (context.shared_head or context.options[-1])[-1]
    is_count = any(
        words.word(at + 1) != "-" and words.word(at - 1) != "-" and not _is_year(words.word(at))
        for at in counts
    )
    return is_count and words.tags[head] in PLURAL_NOUNS


def _is_year(word: str) -> bool:
    return len(word) == 4 and word.isdigit() and word[:2] in ("17", "18", "19", "20")


def is_range(context: Context) -> bool:
    """Under a "between" that no other coordination has answered."""
    words = context.words
    if context.site.word not in ("and", "&") or "clause" in context.kinds:
        return False
    first = context.options[0]
    if words.has_word(first, {"between"}) and not words.has_word(context.options[-1], {"between"}):
        inside = [s for s in context.sites if s is not context.site and s.start in first]
        if not inside and context.kinds[-1] not in ("verb", "preposition"):
            return True
    for at in reversed(context.before):
        word = words.folded[at]
        if word == "between":
            return True
        if words.tags[at] in FINITE_VERBS or word == ";":
            return False
        if word == "and" and context.in_other_list(at):
            return False
    return False
