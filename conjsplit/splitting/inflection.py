"""The little English morphology that splitting needs."""

import re
from functools import lru_cache

from conjsplit.lexicons import lexicon
from conjsplit.splitting.words import NOUNS, PLURAL_NOUNS, PREPOSITIONS, RELATIVES, VERBS, Words

_IRREGULAR = dict(entry.split() for entry in lexicon("inflection", "irregular verbs"))
_SINGULAR_IN_S = lexicon("inflection", "singular despite s")
_PLURAL_WORDS = lexicon("inflection", "plural words")
_SILENT_H = tuple(lexicon("inflection", "silent h"))
_CONSONANT_SOUND = tuple(lexicon("inflection", "vowel letter with a consonant sound"))
_PLURAL_ENDING = re.compile(r"[a-z]{3}(?:[bdeghklmnprt])s$")
_SINGULAR = {"are": "is", "were": "was", "have": "has", "do": "does", "'re": "'s", "'ve": "'s"}
_PLURAL = {"is": "are", "was": "were", "has": "have", "does": "do", "am": "are"}
_FIRST_PERSON = {"are": "am", "is": "am", "were": "was", "was": "was"}


@lru_cache(maxsize=50_000)
def base_forms(word: str) -> frozenset[str]:
    """Every stem that the word might inflect, to look up in a lexicon."""
    forms = {word, _IRREGULAR.get(word, word)}
    for ending in ("s", "es", "ed", "ing"):
        if word.endswith(ending) and len(stem := word[: -len(ending)]) > 1:
            forms.add(stem)
            if ending in ("ed", "ing"):
                forms.add(stem[:-1] if stem[-1] == stem[-2] else stem + "e")
            if stem.endswith("i"):
                forms.add(stem[:-1] + "y")
    return frozenset(forms)


def is_plural(words: Words, phrase: list[int]) -> bool:
    """The number of a noun phrase, by the last noun before any preposition or clause."""
    head = None
    for at in words.unbracketed(phrase):
        tag, word = words.tags[at], words.folded[at]
        ends_head = tag in PREPOSITIONS | RELATIVES | VERBS or word == ","
        if word == "of" and words.word(head) in ("some", "most", "all", "half", "lot", "%", "rest"):
            head = None  # a partitive takes the number of what follows
        elif head is not None and ends_head and words.word(at - 1) != "-":
            break
        elif word == "and" and not (words.forms[at - 1].istitle() and words.tag(at - 1) == "NNP"):
            return True
        elif (
            tag in NOUNS or tag == "PRP" or word in _PLURAL_WORDS or word in ("some", "most", "all")
        ):
            head = at
    if head is None:
        return False
    word = words.folded[head]
    # Taggers call some plain plurals singular, above all in scientific text.
    looks_plural = words.forms[head].islower() and bool(_PLURAL_ENDING.search(word))
    is_tagged_plural = words.tags[head] in PLURAL_NOUNS or (
        words.tags[head] == "NN" and looks_plural
    )
    return word in _PLURAL_WORDS or (is_tagged_plural and word not in _SINGULAR_IN_S)


def agree(verb: str, tag: str, person: str) -> str:
    """The form of a finite verb for a subject that is "singular", "plural" or "I"."""
    if person == "I" and verb in _FIRST_PERSON:
        return _FIRST_PERSON[verb]
    if person == "singular":
        return _SINGULAR.get(verb) or (
            _with_s(verb) if tag in ("VBP", "VB") and verb not in _PLURAL else verb
        )
    return _PLURAL.get(verb) or (_without_s(verb) if tag == "VBZ" else verb)


def _with_s(verb: str) -> str:
    if re.search(r"[^aeiou]y$", verb):
        return verb[:-1] + "ies"
    return verb + ("es" if re.search(r"(s|x|z|ch|sh|[^o]o)$", verb) else "s")


def _without_s(word: str) -> str:
    if re.search(r"\w[^aeiou]ies$", word):
        return word[:-3] + "y"
    return re.sub(r"(?:(?<=ss|ch|sh|zz)es|(?<=[xo])es|s)(\.?)$", r"\1", word)


def singular_label(plural: str) -> str:
    """The singular of a regular plural, or "" for any other."""
    is_regular = plural.rstrip(".").endswith("s") and plural not in _SINGULAR_IN_S
    return _without_s(plural) if is_regular else ""


def article_for(word: str) -> str:
    lower = word.lower()
    if word[0].isdigit():
        return "an" if re.match(r"8|1[18](\d\d|,\d{3})?(?!\d)", word) else "a"
    is_spelled = len(word) == 1 or (
        (word[1].isupper() or word[1].isdigit())
        and not (len(word) > 3 and word.isupper() and word[1] in "AEIOU")
    )
    if is_spelled:
        return "an" if lower[0] in "aefhilmnorsxαεηιω" else "a"
    if lower.startswith(_SILENT_H):
        return "an"
    return "an" if lower[0] in "aeiouéå" and not lower.startswith(_CONSONANT_SOUND) else "a"
