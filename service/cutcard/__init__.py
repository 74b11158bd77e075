"""The service behind a live blackjack table.

The public Python names are those of `cutcard.client` and `cutcard.v1`. The rest is internal.
"""

__version__ = "0.2.0"
