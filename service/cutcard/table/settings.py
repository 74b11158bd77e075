"""A rule set as a message, and back."""

from cutcard import v1 as pb
from cutcard.blackjack.rules.options import OPTIONS, Rules, make_rules


def rules_to_proto(rules: Rules) -> pb.Rules:
    return pb.Rules(**{key: getattr(rules, key) for key in OPTIONS})


def rules_from_proto(rules: pb.Rules) -> Rules:
    """Raises RulesError for a value that this version does not know."""
    return make_rules({key: getattr(rules, key) for key in OPTIONS})
