"""Whose fault a provider's error is, by its HTTP status and its words."""

import re
import time
from collections.abc import Mapping
from contextlib import suppress
from datetime import datetime
from email.utils import parsedate_to_datetime
from typing import Literal

Blame = Literal["outage", "login", "credit", "overflow", "refusal"]
"""The provider failed; it refused the login; the money is gone; the chat is too long; or the request is wrong."""

_OVERFLOW = re.compile(
    r"(?i)context[ _-]?(length|window|size)|(prompt|input) is too long|request_too_large|too many (input )?tokens"
    r"|input token count.{0,40}exceeds|prompt has [\d,]+ tokens|exceeds? the (maximum|token limit)"
)
_CREDIT = re.compile(
    r"(?i)credit balance|out of credits|insufficient[_ ](quota|credit|funds|balance)|spend(ing)? (limit|cap)"
    r"|specified API usage limits|billing[_ ](hard[_ ]limit|not[_ ]active|error)|budget (has been )?exceeded"
)
_IN_BODY = re.compile(
    r'"resets_at": ?(\d{10})|(?:"retryDelay": ?"|try again in |"resets_in_seconds": ?)(\d+(?:\.\d+)?)(?:s|,|\})'
)


def blame_by_words(words: str) -> Blame | None:
    """Providers give these two under statuses that otherwise mean something else."""
    return "credit" if _CREDIT.search(words) else "overflow" if _OVERFLOW.search(words) else None


def blame_for(status: int, words: str) -> Blame:
    by_words = blame_by_words(words)
    if status == 402 or by_words == "credit":
        return "credit"
    if status in (408, 429):
        return "outage"
    if status == 413 or by_words == "overflow":
        return "overflow"
    return "login" if status in (401, 403) else "outage" if status >= 500 else "refusal"


def limit_ends(headers: Mapping[str, str], words: str) -> float | None:
    """The time at which a rate limit ends, if the reply names one. The names of the `headers` are in lower case."""
    now, found = time.time(), list[float]()
    with suppress(ValueError, KeyError):
        after = headers["retry-after"]
        found.append(now + float(after) if re.fullmatch(r"[\d.]+", after) else parsedate_to_datetime(after).timestamp())
    with suppress(ValueError, KeyError):
        reset = headers["anthropic-ratelimit-unified-reset"]
        found.append(float(reset) if reset.isdecimal() else datetime.fromisoformat(reset).timestamp())
    for moment, seconds in _IN_BODY.findall(words):
        found.append(float(moment) if moment else now + float(seconds))
    return max(found, default=None)
