"""Makes the sentences that people read."""

from cutcard.wording.fields import fill
from cutcard.wording.sentences import sentence

__all__ = ["fill", "sentence"]
