### Recall: the reports.

report-span =
    { $count ->
        [one] 1 round, from { $first } to { $last }.
       *[other] { $count } rounds, from { $first } to { $last }.
    }
report-latest = The latest { $count } rounds, from { $first } to { $last }. “cutcard audit report” reads them all.

## Return against theory.

report-return = Return against theory, { $currency }
report-chart = Return in { $currency }: { $actual }, against { $theory } in theory
report-rounds = Rounds
report-actual = Actual
report-theory = Theory
report-staked = Staked
report-house = House
report-side-bet = Side bet
report-basic-strategy = Theory, with basic strategy
report-interval = 95% interval
report-too-few = Too few rounds to compare with theory.
report-inside = Theory is inside the 95% interval, { $low } to { $high }.
report-outside = Theory is outside the 95% interval, { $low } to { $high }.

## The dealers.

report-dealers = Irregularities by dealer
report-dealers-rate = Irregularities by dealer, per 100 rounds
report-no-dealer = No dealer
report-pace =
    { $count ->
        [one] 1 round at { $seconds } s
       *[other] { $count } rounds at { $seconds } s
    }
report-unchecked = { $count } not fully checked
report-dealers-left-out = Dealers left out, with no more irregularities than these: { $count }
report-tips = Tips
report-tipped = Amount
report-tips-apart = Tips are no part of the stakes or the return.

## Game protection.

report-protection = Game protection
report-subject = Who or what
report-finding = May point to
report-false-alarms = False-alarm rate
report-evidence = Evidence
report-no-flags = Nothing is flagged.
report-tested = Shoes tested: { $shoes }. Tables: { $tables }. Players, for their bets: { $players }. Players, for knowing the hole card: { $guessers }.
report-flags-about = A flag is a reason to look, not proof. At most { $rate } of honest reports have any.
report-test = { $test ->
    [ranks] Cards missing or added
    [tens] Tens missing or added
    [stakes] Counting cards
    [poor_splits] Splitting for a bet behind
    [failed_follows] Paying only for good follows
    [hole_card_insurance] Insuring with knowledge of the hole card
    [hole_card_plays] Playing with knowledge of the hole card
    [returned_card] A card put back in the shoe
    [foreign_card] A card of another set
   *[other] { $test }
}
