### What went wrong, and why a table has halted.

## Each irregularity, and its usual remedy.

happened-early_draw = A card was drawn while none was due.
remedy-early_draw = It is a stray card: it is burned or held.

happened-missed_peek = A card was drawn after the deal, before the peek.
remedy-missed_peek = It is a stray card: it is burned or held. The peek is still due.

happened-wrongful_peek = The dealer peeked while no peek was due.
remedy-wrongful_peek = It is recorded, and gets no answer.

happened-overdraw = A card was drawn after the dealer's hand was complete.
remedy-overdraw = It is burned, and the result stands.

happened-underdraw = The dealer tried to end the round with a card still to draw.
remedy-underdraw = The round stays open, and the dealer draws.

happened-early_end = The dealer tried to end the round before it was complete.
remedy-early_end = The round stays open.

happened-early_reveal = The hole card was turned before the turns were over.
remedy-early_reveal = Resume to play on with it face up and the offers closed, or void the round.

happened-wrongful_reveal = The dealer reported a reveal with no card face down.
remedy-wrongful_reveal = It is recorded.

happened-impossible_card = A card came up once more than the shoe holds it.
remedy-impossible_card = The read is struck, and any card that was due is still due. Check the card and the shoe.

happened-misread = The reader saw a card and could not read it.
remedy-misread = Key the card in, or resume and scan it again.
misread-is-keyed = A supervisor has keyed it in: resume to deal it.

happened-reader_gap = The reader was out of touch in mid-round, so a card may have been missed.
remedy-reader_gap = Resume once the felt matches the screen.

happened-shoe_empty = A card is due, and the count says that the shoe is empty.
remedy-shoe_empty = Void the round and change the shoe.

happened-returned_card = A card that was dealt or burned in an earlier round came out of the same shoe again.
remedy-returned_card = The read is struck, and any card that was due is still due. Keep the card, and check the shoe and the video.

happened-foreign_card = A card came out that is not of the same set as the shoe's first card.
remedy-foreign_card = The read is struck, and any card that was due is still due. Keep the card, and check the shoe and the video.

## Halts that come from no irregularity.

halt-dealer-call = The dealer called the supervisor.
halt-supervisor = A supervisor halted the table.
halt-replay-mismatch = Replaying the journal gave another outcome than the one recorded: { $where }
halt-restored = This round was open when the backup was made, and may since have been played and paid.

## What the table notes of its reader.

read-repeated = read { $number } came a second time
card-read-again = a card that is already out was read again
reads-skipped = the reader's numbering skipped from { $last } to { $next }
service-restarted = the service restarted
