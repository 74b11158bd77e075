### What every page shares.

language = Language

## The connection.

no-answer = the service does not answer
no-network = this terminal has no network
may-have-acted = { $problem }. It may still have taken effect: look at the table before you try again
