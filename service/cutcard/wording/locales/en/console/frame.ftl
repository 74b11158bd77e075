### What every page shares.

language = Language

## The connection.

no-answer = the service does not answer
no-network = this terminal has no network
may-have-acted = { $problem }. It may still have taken effect: look at the table before you try again
link-connected = Connected
link-offline = Offline
link-connecting = Connecting
link-no-node = No node runs this table just now.
link-not-running = { $count ->
    [one] 1 table not running
   *[other] { $count } tables not running
}
link-lost = Connection lost.
link-out-of-date = What you see may be out of date.
link-trying = Trying again…
link-wait = The connection is lost. Wait for it to come back.

## The pages.

pages = Pages
page-dealer = Dealer
page-dealer-about = The felt, the one thing that is due, and each irregularity with its remedy.
page-pit = Pit
page-pit-about = Every table live, halted ones first, with all the rulings.
page-recall = Recall
page-recall-about = Any round card by card, with its arithmetic and its proof. Reports on return and irregularities.
page-practice = Practice
page-practice-about = Play a seat for play money, or take the dealer’s place and be told of each irregularity.
home-title = Where are you working?
home-not-open = That page is not open to you on this service.
home-no-page = The console has no page for this token’s role.
simulated = Simulated

## Signing in and out.

sign-in = Sign in
sign-in-token = Scan your badge, or type your token
sign-in-note = This terminal does not keep your token. Sign out when you leave it.
sign-out = Sign out
sign-out-failed = you are still signed in: the service does not answer
sign-out-soon = You will be signed out in { $time }. If the terminal was only idle, touch the screen to stay.
local-user = Local user
local-no-token = No token needed

## Forms, amounts and times.

form-cancel = Cancel
form-close = Close
form-was-badge = That was a badge. To change who is signed in, sign out first.
not-an-amount = “{ $text }” is not an amount of { $currency }: write it like { $example }
money = { $amount } { $currency }
amount-range = { $low } to { $high }
hours-and-minutes = { $hours } h { $minutes } min
