"""Makes the sentences that people read."""

from cutcard.wording.catalogues import ENGLISH, Language, Languages
from cutcard.wording.fields import fill, reword, why_refused
from cutcard.wording.sentences import sentence

__all__ = ["ENGLISH", "Language", "Languages", "fill", "reword", "sentence", "why_refused"]
