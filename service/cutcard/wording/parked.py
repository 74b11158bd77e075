"""Why a transfer is parked, for a supervisor who does not know the wallet's codes."""

from cutcard.phrases import Phrase, phrase

_CAUSES = {
    "HELD": phrase("parked-held"),
    "RS_ERROR_INVALID_TOKEN": phrase("parked-session"),
    "RS_ERROR_TOKEN_EXPIRED": phrase("parked-session"),
    "RS_ERROR_USER_DISABLED": phrase("parked-player-disabled"),
    "RS_ERROR_NOT_ENOUGH_MONEY": phrase("parked-not-enough"),
    "RS_ERROR_LIMIT_REACHED": phrase("parked-limit"),
    "RS_ERROR_WRONG_CURRENCY": phrase("parked-currency"),
    "UNKNOWN_CURRENCY": phrase("parked-currency"),
    "RS_ERROR_DUPLICATE_TRANSACTION": phrase("parked-duplicate"),
    "RS_ERROR_TRANSACTION_DOES_NOT_EXIST": phrase("parked-no-stake"),
    "RS_ERROR_INVALID_PARTNER": phrase("parked-setup"),
    "RS_ERROR_INVALID_GAME": phrase("parked-setup"),
    "RS_ERROR_INVALID_SIGNATURE": phrase("parked-setup"),
    "RS_ERROR_WRONG_SYNTAX": phrase("parked-not-understood"),
    "RS_ERROR_WRONG_TYPES": phrase("parked-not-understood"),
    "PROTOCOL_FAULT": phrase("parked-not-understood"),
    "UNKNOWN_PLAYER": phrase("parked-no-account"),
    "NO_WALLET": phrase("parked-no-wallet"),
    "UNDOES_SETTLED_OUTSIDE": phrase("parked-undoes-outside"),
}


def why_parked(cause: str) -> Phrase:
    return _CAUSES.get(cause) or phrase("parked-other", cause=cause)
