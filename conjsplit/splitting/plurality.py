"""Other words that need the conjuncts to be several, in ways that no repair covers."""

from itertools import takewhile

from conjsplit.lexicons import lexicon
from conjsplit.splitting.context import Context
from conjsplit.splitting.inflection import is_plural
from conjsplit.splitting.words import (
    ADVERBS,
    BE,
    DEFINITE,
    DETERMINERS,
    NOUN_PHRASE,
    NOUNS,
    PLURAL_NOUNS,
    PROPER_NOUNS,
    VERBS,
    Words,
)

_EXEMPLIFIERS = lexicon("collective", "exemplifiers")
_RANKS = lexicon("collective", "ranking modifiers")
_NAMED_PLACES = lexicon("names", "named places")
_ONE_FOR_EACH_NAME = lexicon("names", "one for each name")
_PLURAL_PRONOUNS = {"their", "theirs", "themselves", "ourselves", "they"}
_SKIPPED = {"both", "all", '"'}  # before a complement
_LINKING_WORDS = BE | lexicon("collective", "linking verbs") | {"as"}


def needs_several(context: Context) -> bool:
    words, heads = context.words, context.shared_head
    if context.site.word not in ("and", "&"):
        return False
    if _completes_ranking(context):
        return True
    if not context.is_nominal:
        return False
    if _is_itemised(context):
        return True
    if context.site.label is None:  # else each conjunct becomes singular
        if words.has_tag(heads[-1:], PLURAL_NOUNS):
            return _may_be_one_each(context)
        if all(is_plural(words, option + heads) for option in context.options):
            return False
    rest = context.clause_after[len(heads) :]
    if context.is_subject and words.has_word(rest, _PLURAL_PRONOUNS):
        return True
    if words.has_word(rest[:1], {","}) and _opens_plural_phrase(words, rest[1:]):  # an apposition
        return context.is_subject or words.has_word(rest[1:3], {"both", "all", "two", "three"})
    return any(_has_plural_complement(context, verb) for verb in context.agreeing_verbs)


def _may_be_one_each(context: Context) -> bool:
    """As "the BRCA1 and BRCA2 genes", which only knowledge tells from "the XX and XY mice"."""
    words = context.words
    if words.folded[context.shared_head[-1]] in _NAMED_PLACES:  # "Kent and Essex counties"
        return all(words.tags[option[-1]] in PROPER_NOUNS for option in context.options)
    return (
        len(context.shared_head) <= 2
        and words.word(context.next) != "-"
        and words.has_word(context.shared_modifiers + context.options[0][:1], DEFINITE)
        and not any(words.forms[option[-1]].islower() for option in context.options)
    )


def _is_itemised(context: Context) -> bool:
    """The list spells out a whole: "two metals, tin and lead", or "The winners were A and B"."""
    words, governor = context.words, context.governor
    follows_title = words.tag(context.previous) in PLURAL_NOUNS
    if follows_title and context.site.label is None and not context.shared_head:
        return True  # "the metals tin and lead"
    while governor and words.tags[governor] in ADVERBS and words.folded[governor] != "namely":
        governor -= 1
    before = [at for at in context.segment if governor is not None and at < governor]
    if governor is None or words.has_word([*before[-2:], governor], _EXEMPLIFIERS):
        return False
    word, follows_plural = words.folded[governor], words.has_tag(before[-1:], PLURAL_NOUNS)
    if word in ("are", "were", "is", "was", "be"):
        is_inverted = context.verb_before is not None or words.tag(governor - 1) == "EX"
        return not is_inverted and _identifies_subject(context, governor)
    if word in (":", "--", "—", "–", "namely"):
        return words.has_tag(before[-1:], NOUNS) or words.has_tag(before, {"CD"})
    if word == "," and (not context.is_subject or words.word(context.next) == ","):
        is_counted = words.has_tag(before[-6:], {"CD"}) and words.has_tag(before[-6:], PLURAL_NOUNS)
        return follows_plural or is_counted
    if word != "of" or not follows_plural:
        return False
    leads = {words.tags[words.lead(option)] for option in context.options}
    is_one_each = words.folded[before[-1]] in _NAMED_PLACES | _ONE_FOR_EACH_NAME
    # "scores of 9 and 10", "the cities of Leeds and York"
    return leads == {"CD"} or (is_one_each and not leads.isdisjoint(PROPER_NOUNS))


def _completes_ranking(context: Context) -> bool:
    """As "The main crops are beans and peas": neither alone is the main crops."""
    words, governor = context.words, context.governor
    if governor is None or words.folded[governor] not in BE:
        return False
    subject = takewhile(lambda at: words.tags[at] in NOUN_PHRASE | {"RBS"}, context.clause_before)
    is_ranked = any(
        words.folded[at] in _RANKS or words.tags[at] in ("JJS", "RBS") for at in [*subject][1:]
    )
    is_list = context.is_nominal or all(words.is_capitalised(o[0]) for o in context.options[-2:])
    return is_ranked and is_list


def _identifies_subject(context: Context, verb: int) -> bool:
    words, options = context.words, context.options
    if words.folded[verb] in ("is", "was", "be"):  # "The band is Mia and Leo"
        return not context.shared_head and all(words.tags[o[0]] in ("NNP", "PRP") for o in options)
    subject = [at for at in context.clause_before if at < verb]
    if words.has_tag(subject[:2], {"CD"}):
        return True
    has_singular = not all(is_plural(words, option + context.shared_head) for option in options)
    return has_singular or all(words.tags[option[0]] == "CD" for option in options)


def _opens_plural_phrase(words: Words, indexes: list[int]) -> bool:
    if words.has_word(indexes[:1], {"both", "all"}):
        return True
    if words.has_tag(indexes[:1], VERBS) and words.has_tag(indexes[1:2], DETERMINERS):
        return False
    head = ""
    for at in indexes:
        tag = words.tags[at]
        if tag not in NOUN_PHRASE | ADVERBS | {"VBN", "VBG"} or (head and tag in VERBS):
            break
        head = tag if tag in NOUNS else head
    return head in PLURAL_NOUNS


def _has_plural_complement(context: Context, verb: int) -> bool:
    """As "A and B are metals" or "A and B were used as controls"."""
    words = context.words
    rest = [at for at in context.clause_after if at >= verb]
    for position, at in enumerate(rest):
        links = words.folded[at] in _LINKING_WORDS and words.tag(at + 1) not in ("VBN", "VBG")
        complement = [a for a in rest[position + 1 :] if words.folded[a] not in _SKIPPED]
        if links and _opens_plural_phrase(words, complement):
            return True
        if words.tags[at] not in VERBS | ADVERBS | {"TO"}:
            break
    return False
