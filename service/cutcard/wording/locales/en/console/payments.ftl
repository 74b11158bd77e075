### Recall: what became of a round's transfers, and an operator's signed statement.

payment-title = Transfers
payment-wallet = Wallet
payment-player = Player
payment-transfer = Transfer
payment-amount = Amount
payment-id = Id
payment-kind =
    { $kind ->
        [TRANSFER_KIND_WIN] Win
       *[other] Rollback
    }
payment-state =
    { $state ->
        [TRANSFER_STATE_TAKEN] Paid
        [TRANSFER_STATE_PARKED] Not paid
        [TRANSFER_STATE_SETTLED_OUTSIDE] Settled by other means
       *[other] On its way
    }
payment-short = Short by { $amount }
payment-left-out = Wagers left out, paid ones first: { $count }
statement-download = Download statement
statement-about = The statement has the cards and the wagers of { $operator }, and is signed by the studio.
