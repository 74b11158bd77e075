"""The scripts and the English catalogue have the same sentences."""

import re

from cutcard import v1 as pb
from cutcard.console.files import static_files
from cutcard.table import CODES
from cutcard.wording.catalogues import CONSOLE, ENGLISH

SOURCE = "\n".join(file.body.decode() for name, file in static_files().items() if name.endswith(".js"))
SCRIPTS = re.sub(r"(?m)^\s*//.*", "", SOURCE)
MESSAGES = set(ENGLISH.entries(CONSOLE))
ID = r"[a-z][\w-]*"
TERMS = (pb.Choice, pb.Offer, pb.Outcome, pb.WagerKind, pb.TransferKind, pb.Fate, pb.TableStatus, pb.Role)


def test_every_sentence_that_a_script_asks_for_is_in_the_catalogue():
    plain = re.findall(rf'\bsay\(\s*"({ID})"', SCRIPTS)
    chosen = re.findall(rf'\bsay\([^()`]*?\?\s*"({ID})"\s*:\s*"({ID})"', SCRIPTS)
    assert len(plain) > 100
    assert {*plain, *(id for pair in chosen for id in pair)} - MESSAGES == set()


def test_every_name_of_the_api_has_a_word():
    kinds = {name.removeprefix("DUE_KIND_").lower() for name in pb.DueKind.keys()[1:]}
    wanted = {
        *(f"term-{name.lower()}" for enum in TERMS for name in enum.keys()[1:]),
        *(f"cause-{code}" for code in CODES),
        *(f"due-{kind}" for kind in kinds - {"nothing", "card", "decision"}),
    }
    assert wanted - MESSAGES == set()


def test_the_catalogue_has_no_sentence_that_no_script_asks_for():
    named = set(re.findall(rf'"({ID})"', SCRIPTS))
    families = tuple(re.findall(rf"`({ID}-)\$\{{", SCRIPTS))
    assert {id for id in MESSAGES - named if not id.startswith(families)} == set()
