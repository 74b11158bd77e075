"""The names that programs depend on, read in the same way at a release and ever after."""

import inspect
import re

# Each of these goes, with the name that a studio chose in it.
_CHOSEN = (
    (r"^(defaults|tables\.\w+)", "table"),
    (r"^operators\.\w+\.wallet", "wallet"),
    (r"\b(operators|witnesses|side_bets|limits|currencies|minor_digits|pays)\.[^.]+", r"\1"),
)


def config_key(place):
    """`tables.bj1.limits.EUR.min_bet` is the key `table.limits.min_bet`."""
    for pattern, instead in _CHOSEN:
        place = re.sub(pattern, instead, place)
    return place


def metrics_of(text):
    """Each of cutcard's metrics as `name type`, and each label that a sample has as `name{label}`."""
    found = set(re.findall(r"(?m)^# TYPE (cutcard_\w+ \w+)$", text))
    for name, labels in re.findall(r"(?m)^(cutcard_\w+)\{(.*)\} ", text):
        found |= {f"{name}{{{label}}}" for label in re.findall(r'(\w+)="', labels)}
    return found


def flags_in(help_text):
    """The flags that a command's help lists."""
    rows = re.findall(r"(?m)^  (-\S.*?)(?:  |$)", help_text.partition("\nOptions:\n")[2])
    return {flag for row in rows for flag in re.findall(r"(?<![\w-])--?[a-z][\w-]*", row)}


def parameters_of(function):
    """As in its `def`, with no annotations: `table`, `*` and `player=`."""
    found = []
    for each in inspect.signature(function).parameters.values():
        if each.kind is each.KEYWORD_ONLY and "*" not in found:
            found.append("*")
        if each.kind not in (each.VAR_POSITIONAL, each.VAR_KEYWORD):
            found.append(each.name + "=" * (each.default is not each.empty))
    return found
