"""Who may see each field of an update or of a table's state. A field that is not listed is sent to no one.

A field is sent only to those who may also see every field on the way down to it.
"""

from enum import Enum, auto

from cutcard.phrases.encoding import FIELD_SUFFIX


class Audience(Enum):
    """The pit, which is the supervisors and the studio's auditors, is part of each."""

    ALL = auto()
    DEALERS = auto()
    # Those who act for the message's `player`, who see the name as they gave it, and their auditor.
    OWNER = auto()
    PIT = auto()


ALL, DEALERS, OWNER, PIT = Audience

FIELDS: dict[str, dict[Audience, str]] = {
    "Update": {ALL: "table sequence time_ms events checkpoint"},
    "Event": {
        # `Viewer` sends a transfer or player_event only to its gateway, and a refusal only to its caller.
        ALL: """due card_dealt card_set_aside wager decided round_opened round_withdrawn betting_closed
            offer_answered offers_closed peeked revealed round_ended round_mended round_amended
            seat_changed irregularity overdue halted resumed dealer_changed shoe_loaded shoe_retired
            cut_card_reached settings_changed status_changed table_started clock_jumped transfer
            refused halt_extended player_event paths_changed round_decided taken_back""",
        DEALERS: "reader_noted",
        PIT: "ruling_made ruling_proposed transfer_parked transfer_outcome proposal_closed config_reloaded",
    },
    "TableState": {
        ALL: """table sequence status next_status round due time_left_ms dealer dealer_hand seats shoe
            settings halt irregularities overdue last_result reader_up rounds_per_hour node title
            hole_read crowd common next_dealer""",
        DEALERS: "queued set_aside",
        PIT: "damage proposal proposals",
    },
    # Players and their money.
    "SeatState": {ALL: "seat ready wagers hands offer void", OWNER: "player"},
    "SeatChanged": {ALL: "seat taken ready cause", OWNER: "player"},
    "Wager": {
        ALL: """id seat hand kind currency decimal_places amount state by_dealer side_bet replaces
            behind side_bet_title""",
        OWNER: "player reason operator",
        PIT: "by_wallet session",
    },
    "RoundResult": {
        ALL: """round shoe dealer void dealer_hand seats irregularities assumed first_sequence
            last_sequence started_ms ended_ms revision cards_returned crowd common payouts_sequence""",
        PIT: "moved positions tips crowd_operators",
    },
    "SeatResult": {
        ALL: "seat currency decimal_places hands payouts staked paid net behind path",
        OWNER: "player operator",
    },
    "Payout": {ALL: "wager outcome amount explanation revision line free_win"},
    "RoundAmended": {ALL: "before after first_sequence"},
    "Transfer": {
        OWNER: """id kind reference round player currency decimal_places amount round_closed operator
            replaced_amount""",
        PIT: "session",
    },
    "TransferOutcome": {PIT: "transfer state cause shortfall text"},
    "Refused": {ALL: "refusal command", OWNER: "player"},
    "Refusal": {ALL: "reason message"},
    # A phrase is for those who may see its sentence.
    "Phrase": {ALL: "code arguments"},
    "Argument": {ALL: "name text number money phrase fixed"},
    "Fixed": {ALL: "units places"},
    "Money": {ALL: "amount currency decimal_places"},
    # The round.
    "Due": {
        ALL: """kind prompt round text seat hand face_down choices free_choices total soft offers
            deadline_ms crowd_offers paths countdown_ms orders"""
    },
    "Order": {ALL: "kind sequence text read seat hand face_down round chips irregularity"},
    "Chips": {ALL: "seat hand kind side_bet side_bet_title net currency decimal_places"},
    "TakenBack": {ALL: "seat offer cut_card"},
    "SeatOffers": {ALL: "seat offers"},
    "Hand": {
        ALL: "cards total soft blackjack bust face_down stake free_stake doubled surrendered charlie reads"
    },
    "RoundOpened": {ALL: "round dealer shoe engine"},
    "RoundWithdrawn": {ALL: "round"},
    "BettingClosed": {ALL: "seats"},
    "CardDealt": {ALL: "read seat hand card keyed after common"},
    "CardSetAside": {ALL: "read fate cause"},
    "OfferAnswered": {ALL: "seat offer by_dealer"},
    "Peeked": {ALL: "blackjack assumed"},
    "Decided": {ALL: "seat hand choice timed_out by_dealer hands"},
    "Revealed": {ALL: "card after assumed"},
    # The table.
    "TableStarted": {ALL: "version node lineage restored key", PIT: "code config"},
    "ConfigReloaded": {PIT: "config"},
    "ClockJumped": {ALL: "from_ms"},
    "StatusChanged": {ALL: "status next_status"},
    "DealerChanged": {ALL: "dealer previous"},
    "ShoeState": {ALL: "shoe decks drawn cut_card_out continuous can_be_kept"},
    "ShoeLoaded": {ALL: "shoe decks continuous"},
    "ShoeRetired": {ALL: "shoe decks dealt burned left"},
    "CutCardReached": {ALL: "source"},
    "SettingsChanged": {ALL: "before after"},
    "Settings": {
        ALL: """rules limits timers burn_cards cut_card_after assume_peek assume_reveal assume_end
            dealer_entry wallet engine side_bets continuous_shuffler second_supervisor_for
            max_players"""
    },
    "Rules": {
        ALL: """decks soft_17 blackjack_pays hole_card dealer_blackjack_takes double_on
            double_after_split max_hands resplit_aces hit_split_aces split_deal surrender insurance
            even_money stray_card charlie free_double free_split dealer_22 bet_behind seating"""
    },
    "Limits": {
        ALL: """currency decimal_places min_bet max_bet min_side_bet max_side_bet
            second_supervisor_above max_behind_seat max_side_bet_total max_round_payout min_tip
            max_tip"""
    },
    "SideBet": {ALL: "name title cards lines blackjack_pushes limits"},
    "PayLine": {
        ALL: """name pays ranks suit colour same_rank same_suit same_colour straight total bust min_cards
            dealer_blackjack"""
    },
    "SideBetLimits": {ALL: "currency min max"},
    "Timers": {
        ALL: """betting_ms offers_ms decision_ms wallet_ms overdue_ms idle_seat_ms assumed_end_ms
            video_lag_ms follow_ms"""
    },
    # What went wrong.
    "Irregularity": {ALL: "code dealer round due text remedy halts"},
    "Overdue": {ALL: "due dealer waited_ms"},
    "Halt": {ALL: "code text since_ms id causes"},
    "HaltCause": {ALL: "code text since_ms", PIT: "supervisor reason"},
    "RoundMended": {ALL: "dealer_hand seats common"},
    "SeatHands": {ALL: "seat hands void"},
    "WaitingRead": {DEALERS: "read time_ms keyed fate"},
    "ReaderNoted": {DEALERS: "kind detail"},
    "TransferParked": {PIT: "transfer cause shortfall"},
    # The crowd.
    "PlayerEvent": {OWNER: "player operator round wager chosen settled amended tip"},
    "Chosen": {ALL: "seat hand choice offer timed_out path ahead"},
    "PositionAmended": {ALL: "before after"},
    "Tip": {ALL: "wager dealer"},
    "CrowdState": {ALL: "seats deciding players"},
    "CrowdOnSeat": {ALL: "seat players bets"},
    "CrowdTotal": {ALL: "seat currency positions void_positions staked paid decimal_places"},
    "CommonHand": {ALL: "cards reads paths"},
    "Path": {ALL: "name hands players hand choices free_choices on_timeout takes_card"},
    "TipTotal": {PIT: "dealer currency tips amount"},
    # Rulings.
    "RulingMade": {PIT: "ruling effect approved_by failed"},
    "Proposal": {PIT: "id ruling effect standing transfer"},
    "ProposalClosed": {PIT: "proposal outcome supervisor reason text"},
    "Moved": {PIT: "supervisor currency amount"},
    "Dismiss": {PIT: "proposal"},
    "RulingEffect": {PIT: "lines moved needs_second_supervisor"},
    "Ruling": {
        PIT: """supervisor reason halt resume key_card correct_card insert_card strike_card void_seat
            void_round void_settled adjust pause close open approve resolve_transfer free_seat
            reject withdraw adjust_hand"""
    },
    "Resume": {PIT: "reads"},
    "KeyCard": {PIT: "card"},
    "CorrectCard": {PIT: "read card"},
    "InsertCard": {PIT: "before_read card"},
    "StrikeCard": {PIT: "read"},
    "VoidSeat": {PIT: "seat player path"},
    "FreeSeat": {PIT: "seat"},
    "VoidSettled": {PIT: "round seat player path"},
    "Adjust": {PIT: "round wager payout player"},
    "AdjustHand": {PIT: "round seat hand path percent"},
    "Approve": {PIT: "proposal card"},
    "ResolveTransfer": {PIT: "transfer settled_outside"},
}


def audience_of(message: str, field: str) -> Audience | None:
    field = field.removesuffix(FIELD_SUFFIX)
    return next((who for who, names in FIELDS.get(message, {}).items() if field in names.split()), None)
