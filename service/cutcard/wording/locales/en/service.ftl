### Why the service, and not a table, turned a call down.

## It may pass. Each of the rest completes the first.

try-again = { $why }: try again with the same request id
node-stopping = this node is stopping
node-gone = the node that ran the table has gone
node-unreachable = the node that runs the table cannot be reached
operator-changed = the caller's operator has been changed
store-away = the store is away
stream-broke = the stream broke
table-not-running = no node runs table { $table } just now
table-stopping = table { $table } is stopping here
table-has-stopped = table { $table } has stopped here
table-waits-for-store = table { $table } is waiting for its store
table-waits-for-agent = table { $table } is waiting for its reader's agent, which is silent
token-cannot-be-checked = the token cannot be checked while the store is away
agent-was-silent = the agent was silent for { $seconds } seconds
agent-connected-again = the agent has connected again
reader-stopping = the table is stopping here

## Faults. The damage is described in English, for an engineer.

call-failed = the service failed on this call: its log has the details
table-failed = table { $table } failed on this input, and will restart
table-is-damaged = table { $table } is stopped, since { $damage }
damage-found = { $damage }

## Tokens.

token-unknown = the token is unknown or has been revoked
token-revoked = the token has been revoked
token-for-no-operator = this token is for { $operator }, which is no operator
token-for-no-table = this token is for no table of the operator { $operator }
token-for-operator = this token is for the players of { $operator }
token-not-for-table = this token is not for table { $table }
role-may-not = the role { $role } may not call { $call }: it is for { $roles }
role = { $role }

## Tables, players and limits.

no-such-table = there is no table { $table }
table-removed = the table has been removed
no-parked-transfer = table { $table } has no parked transfer { $transfer }
engine-lacks-side-bets = this table takes one stake each on Perfect Pairs and 21+3, and no other side bet
player-has-no-wallet = the player has no wallet: no operator names their gateway
no-wallet-no-balance = this service has no wallet for the player, so it knows no balance
balance-refused = the wallet refused to give the balance: { $status }
balance-unknown = the wallet gave no balance: { $status }
too-many-calls = this caller is over its limit of { $most } calls a second (security.calls_per_second)
too-many-waiting = this caller has its limit of { $most } commands waiting at table { $table }
text-too-long = { $field } has { $length } characters, and the limit is { $most }
text-not-one-line = { $field } must be one line of text, with no control characters
field = { $name }

## Recall and reports.

journal-away = the journal's database is away: try again
archive-away = the archive is out of reach, with records { $first } to { $last } of table { $table }: try again
journal-lacks-round = no round { $round } has ended in this journal: an id reads TABLE-LINEAGE-NUMBER, and a round that is open, or that had no bets, has no record to show
journal-lacks-table = the journal has no table { $table }
journal-has-other-tables = the journal has no table { $table }: it has { $tables }
journal-lacks-operator = the journal has no operator { $operator }: it has { $operators }
none = none
search-too-long = { $field } is longer than the limit of { $most } characters
search-own-players = this token is for the players of { $operator }: write one as { $gateway }:PLAYER
proof-still-secret = a proof would show the burned cards of shoe { $shoe }: ask again once it is retired
proof-not-cosigned = { $witness } has not cosigned the round: ask again in a few seconds, or see `cutcard witness status`
no-checkpoint-of-size = the log has no signed checkpoint of size { $size }
log-is-shorter = the log's checkpoint has size { $size }, which is less than { $old }
too-many-rounds = more than the limit of { $most } rounds match: ask for a shorter time
use-the-command = { $why }: use `cutcard audit` on the journal
answer-too-long = the answer is over the limit of { $most } bytes
round-too-long = the round has more than the limit of { $most } records

## The console's server.

sign-in-first = sign in first
not-a-token = that is not a token: scan your badge again
service-silent = the service does not answer
call-not-offered = this service does not offer that call
call-failed-with = the call failed with { $status }
too-many-pages = the console is at its limit of { $most } open pages
too-many-pages-for-token = this token has its limit of { $most } open pages
too-many-sign-ins = the console is at its limit of { $most } sign-ins
