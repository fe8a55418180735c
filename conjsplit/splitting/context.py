"""What stands around a coordination: its clause, its verb, and its part in them.

This is a shallow reading from tags. The rules that use it lean towards leaving a sentence whole.
"""

from bisect import bisect_left
from itertools import filterfalse
from typing import Literal

from conjsplit.lexicons import lexicon
from conjsplit.splitting.cached import cached_property
from conjsplit.splitting.sites import Site
from conjsplit.splitting.words import (
    ADVERBS,
    DETERMINERS,
    FINITE_VERBS,
    NOUN_PHRASE,
    NOUNS,
    PREPOSITIONS,
    RELATIVES,
    VERBS,
    Words,
)

Kind = Literal["clause", "verb", "subordinate", "preposition", "noun", "modifier"]

SUBORDINATORS = lexicon("scope", "subordinators")
_REPORTING_VERBS = lexicon("scope", "reporting verbs")
_TIME_NOUNS = lexicon("scope", "time nouns")
_STRONG_STOPS = {";", ":", "--", "—"}
_HEADS = NOUNS | {"PRP", "CD", "EX"}
_MODIFYING = NOUN_PHRASE - {"PRP"}
_AFTER_DETERMINER = _MODIFYING - DETERMINERS
_NOMINAL = _HEADS | DETERMINERS


class Context:
    """Lists here hold token indexes in reading order, without asides in brackets."""

    def __init__(self, words: Words, site: Site, sites: list[Site]) -> None:
        self.words, self.site, self.sites = words, site, sites
        hidden = set(site.dropped)
        holder = site.parent
        while holder:  # a holder that is split shows only the conjunct that we are in
            if holder.decision != "whole" and (own := holder.option_holding(site.start)):
                hidden.update(range(holder.start, own.start), range(own.stop, holder.end))
                hidden.update(holder.dropped)
            holder = holder.parent
        self.depth = min(words.depths[site.start : site.end])
        shown = words.unbracketed(range(len(words)), self.depth)
        shown = [at for at in shown if at not in hidden] if hidden else shown
        self.before = shown[: bisect_left(shown, site.start)]
        self.after = shown[bisect_left(shown, site.end) :]
        self.options = [
            words.unbracketed([*filterfalse(site.dropped.__contains__, option)] or option)
            for option in site.options
        ]
        self.previous = self.before[-1] if self.before else None
        self.next = self.after[0] if self.after else None

    @cached_property
    def kinds(self) -> list[Kind]:
        kinds = [_kind(self.words, option) for option in self.options]
        if "modifier" in kinds and self.shared_head:  # participles, as in "new and used lenses"
            pairs = zip(kinds, self.options, strict=True)
            return ["modifier" if kind == "verb" and len(o) == 1 else kind for kind, o in pairs]
        if set(kinds) == {"modifier"} and self._is_bare_subject:
            return ["noun" for _ in kinds]
        return kinds

    @property
    def _is_bare_subject(self) -> bool:
        """Nouns that were tagged as adjectives, as in "Danish and Swedish are alike"."""
        words = self.words
        opens_clause = self.previous is None or words.word(self.previous) in SUBORDINATORS
        are_adjectives = all(words.tags[option[-1]] == "JJ" for option in self.options)
        return opens_clause and are_adjectives and words.tag(self.next) in FINITE_VERBS

    @cached_property
    def is_nominal(self) -> bool:
        """Noun phrases, or modifiers of one shared noun."""
        return {"noun", "modifier"}.issuperset(self.kinds) and (
            "noun" in self.kinds or bool(self.shared_head)
        )

    @cached_property
    def segment(self) -> list[int]:
        """The words before, back to a semicolon, or to a coordinator that opens a new clause."""
        words = self.words
        start = 0
        for position, at in enumerate(self.before):
            if words.folded[at] == ";" or (
                words.tags[at] == "CC" and words.word(at - 1) == "," and not self.in_other_list(at)
            ):
                start = position + 1
        return self.before[start:]

    @cached_property
    def clause_before(self) -> list[int]:
        """The words before, back to a comma or to the word that opens this clause."""
        for position in reversed(range(len(self.before))):
            if self.opens_clause(self.before[position]):
                return self.before[position + 1 :]
        return self.before

    @cached_property
    def clause_after(self) -> list[int]:
        """The words after, up to a semicolon or the like."""
        stops = (p for p, at in enumerate(self.after) if self.words.folded[at] in _STRONG_STOPS)
        return self.after[: next(stops, len(self.after))]

    @cached_property
    def shared_modifiers(self) -> list[int]:
        """The start of the noun phrase that the coordination lies in."""
        words, start = self.words, len(self.before)
        if words.tag(self.options[0][0]) in DETERMINERS | {"PRP"}:
            return [at for at in self.before[-1:] if words.tags[at] in DETERMINERS]
        while start and words.tags[self.before[start - 1]] in _MODIFYING:
            start -= 1
            if words.tags[self.before[start]] in DETERMINERS:
                break
        return self.before[start:]

    @cached_property
    def shared_head(self) -> list[int]:
        """The rest of that noun phrase, as "engines" in "tractor and lorry engines"."""
        words, end = self.words, 0
        for position, at in enumerate(self.after):
            is_participle = words.tags[at] in ("VBN", "VBG") and words.word(at - 1) == "-"
            if words.tags[at] not in _AFTER_DETERMINER and not is_participle:
                break
            end = position + 1 if words.tags[at] in NOUNS else end
        return self.after[:end]

    @cached_property
    def governor(self) -> int | None:
        """The word just before that noun phrase."""
        count = len(self.before) - len(self.shared_modifiers)
        return self.before[count - 1] if count else None

    @cached_property
    def relative_verb(self) -> int | None:
        """The verb of a shared "which are ..." that follows."""
        words = self.words
        rest = [at for at in self.after[len(self.shared_head) :][:5] if words.folded[at] != ","]
        if self.is_nominal and rest and words.tags[rest[0]] in RELATIVES:
            verb = next((at for at in rest[1:] if words.tags[at] not in ADVERBS), None)
            # A singular verb after "A and B" belongs to some earlier noun.
            is_plural = words.tag(verb) == "VBP" or words.word(verb) == "were"
            return verb if is_plural else None
        return None

    @cached_property
    def verb_after(self) -> int | None:
        """The next finite verb of this clause, past any relative clauses."""
        words, owed, commas = self.words, 0, 0
        rest = self.clause_after[len(self.shared_head) :]
        for position, at in enumerate(rest):
            tag, word = words.tags[at], words.folded[at]
            previous = words.word(rest[position - 1]) if position else ""
            if tag in FINITE_VERBS or (tag == "VB" and position == 0):
                if not owed:
                    # After an odd comma and more words, another subject has begun.
                    return at if commas % 2 == 0 or previous == "," else None
                owed -= 1
            elif tag in RELATIVES or (word in SUBORDINATORS and tag in ("IN", "WRB")):
                owed += 1
            elif tag in ("PRP", "EX") and words.tag(at + 1) in FINITE_VERBS and not owed:
                return None
            commas += word == "," and not self.in_other_list(at)
        return None

    @cached_property
    def lies_in_subject(self) -> bool:
        return self.verb_after is not None and not self.words.has_tag(
            self._subject_before, FINITE_VERBS
        )

    @cached_property
    def is_subject(self) -> bool:
        words, before = self.words, self._subject_before
        if not (self.is_nominal and self.lies_in_subject):
            return False
        # A fronted phrase may lack its comma: "In 2010 A and B were", "By noon the A and B were".
        start = self.site.start - (words.tag(self.site.start - 1) in DETERMINERS)
        meets_verb = self.verb_after in self.after[len(self.shared_head) :][:2]
        if (
            words.has_tag(before[:1], PREPOSITIONS)
            and words.tag(start - 1) in _HEADS
            and meets_verb
        ):
            return True
        return not words.has_tag(before, PREPOSITIONS | VERBS)

    @cached_property
    def verb_before(self) -> int | None:
        """The verb of "There are A and B" or "Are A and B ready?"."""
        words, verb = self.words, self.governor
        if not self.is_nominal or verb is None or words.tags[verb] not in FINITE_VERBS:
            return None
        opens_question = words.is_question and (
            verb == 0 or (words.tags[0] in RELATIVES | {"WRB"} and verb <= 3)
        )
        is_auxiliary = words.folded[verb] in ("are", "were", "do", "have")
        return verb if is_auxiliary and (opens_question or words.tag(verb - 1) == "EX") else None

    @cached_property
    def subject_verbs(self) -> list[int]:
        """`verb_after`, and the verbs coordinated with it."""
        verbs = [] if self.verb_after is None else [self.verb_after]
        for other in self.sites:
            first, *later = map(self.words.lead, other.options)
            if other.start >= self.site.end and first in verbs:
                verbs += [at for at in later if self.words.tags[at] in FINITE_VERBS | {"VB"}]
        return verbs

    @cached_property
    def agreeing_verbs(self) -> list[int]:
        others = [at for at in (self.relative_verb, self.verb_before) if at is not None]
        return (self.subject_verbs if self.is_subject else []) + others

    @cached_property
    def _subject_before(self) -> list[int]:
        """`clause_before`, less a reporting clause such as "We think"."""
        before = self.clause_before
        for position in reversed(range(len(before))):
            at = before[position]
            if self.words.folded[at] in _REPORTING_VERBS and self.words.tags[at] in FINITE_VERBS:
                return before[position + 1 :]
        return before

    def opens_clause(self, at: int) -> bool:
        word, tag = self.words.folded[at], self.words.tags[at]
        if word == ",":
            return not self.in_other_list(at)
        if word in ("as", "since", "after", "before", "until"):  # prepositions too
            return self.verb_after is not None and at >= self.site.start - 3
        return word in _STRONG_STOPS or (word in SUBORDINATORS and tag in ("IN", "WRB"))

    def in_other_list(self, at: int) -> bool:
        """Whether the token lies in a coordination beside this one, not around it."""
        return any(
            other.start <= at < other.end and not other.start <= self.site.start < other.end
            for other in self.sites
        )


def _kind(words: Words, option: list[int]) -> Kind:
    core = [at for at in option if words.is_word(at) or words.tags[at] in VERBS] or option
    lead = words.lead(core)
    tag, word = words.tags[lead], words.folded[lead]
    if tag in FINITE_VERBS or tag == "VB" or (tag == "TO" and words.tag(lead + 1) == "VB"):
        return "verb"
    if words.has_tag(core, FINITE_VERBS) and _has_main_verb(words, core):
        return "clause"
    if tag in RELATIVES | {"WRB"} or (tag == "IN" and word in SUBORDINATORS):
        return "subordinate"
    if tag in PREPOSITIONS:
        return "subordinate" if words.has_tag(core[:5], FINITE_VERBS) else "preposition"
    if tag in VERBS and words.word(lead + 1) != "-":
        return "verb"
    head = next((p for p, at in enumerate(core) if words.tags[at] in PREPOSITIONS), len(core))
    return "noun" if words.has_tag(core[:head], _NOMINAL) else "modifier"


def _has_main_verb(words: Words, indexes: list[int]) -> bool:
    """Whether some finite verb is left over once each subordinate clause has had its own."""
    owed = 0
    for position, at in enumerate(indexes):
        tag, word = words.tags[at], words.folded[at]
        if tag in FINITE_VERBS:
            if position and words.tags[indexes[position - 1]] == "CC":
                continue  # "if you stay and help": it goes with the verb before
            if not owed:
                return True
            owed -= 1
        elif tag in RELATIVES or tag == "WRB" or (tag == "IN" and word in SUBORDINATORS):
            owed += 1
        elif word == ",":
            owed *= words.tag(at + 1) not in ("PRP", "EX", "DT")
        elif tag == "PRP" and position and words.tag(at - 1) in NOUNS and not owed:
            # "the book we read", but not "last night we read"
            is_time = words.has_word(indexes[:position], _TIME_NOUNS)
            owed += words.tags[indexes[0]] in NOUN_PHRASE and not is_time
    return False
