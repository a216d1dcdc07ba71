"""Wording that the benchmark's design rules out: banned claims, and demands for a framework.

These are patterns over English clauses. They catch the plain statement and let its denial through;
they do not understand paraphrase.
"""

import re
from collections.abc import Iterator

_PROOF = (
    r"\b(?:pro(?:ve[sdn]?|ving|of)|show(?:s|n|ing)?|demonstrat\w+|establish\w+|confirms?"
    r"|evidence (?:of|that))\b"
)
_GAP = r".{0,80}?"
_FRAMEWORK = r"\b(?:framework|scaffold|harness|workflow system)s?\b"
_BEST = r"\b(?:wins?|won|superior\w*|best|better|beats?|outperforms?)\b"
_OLD_TRACK = r"\bv[01]\b"
_COMPARES = r"\b(?:comparable|compares? directly|directly compare[sd]?|be compared|equivalent)\b"
_PROBE = r"\b(?:probe[- ]only|driver[- ]reported|event strings?)\b"
_LOOKS = r"\b(?:visual (?:quality|polish)|portable performance)\b"

# The claim, a word without which its pattern cannot match (most texts stop there), and the pattern.
_BANNED = (
    (
        "that a score proves general model intelligence",
        ("intelligen", "smart"),
        rf"(?:{_PROOF}|\bmeasures?\b){_GAP}"
        r"\b(?:(?:general|model\S{0,2}) intelligence|intelligent|smarte(?:r|st))\b"
        r"|\bmodels? (?:is |are |got )?smarter\b",
    ),
    (
        "that a framework wins",
        ("framework", "scaffold", "harness", "workflow system"),
        rf"{_PROOF}{_GAP}(?:{_FRAMEWORK}{_GAP}{_BEST}|{_BEST}{_GAP}{_FRAMEWORK})"
        rf"|{_FRAMEWORK}(?: \S+){{0,2}} (?:wins|won|is superior|is (?:the )?best)\b",
    ),
    (
        "that v2 scores compare with v0 or v1 scores",
        ("compar", "equivalent"),
        rf"{_COMPARES}{_GAP}{_OLD_TRACK}(?! (?:conformance|verdict|protocol|judge))"
        rf"|{_OLD_TRACK}{_GAP}\bscores?\b{_GAP}{_COMPARES}",
    ),
    (
        "that probe-only or driver-reported evidence proves visual quality or portable performance",
        ("visual", "portable"),
        rf"{_PROBE}{_GAP}{_PROOF}{_GAP}{_LOOKS}|{_LOOKS}{_GAP}{_PROOF} by\b{_GAP}{_PROBE}",
    ),
)
_DEMANDS_FRAMEWORK = r"\bframework:\s?\w|\b(?:requires?|must use) (?:the )?framework(?![\w-])"

_SUBJECT = r"(?:this|it|these|they|we|our|the|v2|(?:entrants?|phases?) (?:must|requires?))\b"
_VERB = r"(?:proves|shows|demonstrates|is|are|requires)\b"
_CLAUSE_END = (
    r"[.!?](?:\s|$)|[;\n()\u2013\u2014]|:\s(?=" + _SUBJECT + r")| - |\b(?:but|yet|however|although|because)\b"
    rf"|(?:,|\band\b|\bso\b)\s(?={_SUBJECT}|{_VERB})"
)
_DENIAL = (
    r"\b(?:not(?! only| just)|(?<!with )no(?! doubt)|never|neither|nor|none|nothing|cannot"
    r"|without(?! a? ?doubt)|forbid\w*|prohibit\w*|bans?|reject\w*|refus\w+|den(?:y|ies)|avoid\w*"
    r"|rather than|instead of)\b|n['\u2019]t\b"
)
_DENIED_AFTER = (
    r"\b(?:is|are|be) (?:not (?:allowed|permitted|required|claimed|supported)|never|forbidden|prohibited"
    r"|banned|refused|rejected|invalid|false|unsupported)\b"
)


def _asserted(pattern: str, lowered: str) -> bool:
    """Whether some clause matches `pattern` and is not a denial."""
    for clause in re.split(_CLAUSE_END, re.sub(r"[^\S\n]+", " ", lowered)):
        match = re.search(pattern, clause)
        if match and not re.search(_DENIAL, clause[: match.end()]) and not re.search(_DENIED_AFTER, clause):
            return True
    return False


def banned_claims(text: str) -> Iterator[str]:
    """A description of each banned claim that `text` makes."""
    lowered = text.lower()
    for claim, words, pattern in _BANNED:
        if any(word in lowered for word in words) and _asserted(pattern, lowered):
            yield claim


def demands_framework(rule: str) -> bool:
    lowered = rule.lower()
    return bool(re.search(_DEMANDS_FRAMEWORK, lowered)) and _asserted(_DEMANDS_FRAMEWORK, lowered)
