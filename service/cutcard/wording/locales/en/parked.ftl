### Why a transfer is parked.

parked-held = It is held, since a backup was restored. Reconcile with the wallet first.
parked-session = The wallet no longer accepts the player's session. The operator must renew it.
parked-player-disabled = The wallet says that the player's account is disabled.
parked-not-enough = The player's balance does not cover it.
parked-limit = The wallet says that the player has reached a limit.
parked-currency = The wallet does not take this currency for the player.
parked-duplicate = The wallet already has a different transfer under the same id.
parked-no-stake = The wallet does not know the stake that it belongs to.
parked-setup = The wallet does not accept this studio's name, game or signature. Call an engineer.
parked-not-understood = The request could not be made in a form that the wallet understands. Call an engineer.
parked-no-account = The player has no wallet account here, or has been erased.
parked-no-wallet = The player's operator has left the config file.
parked-undoes-outside = It takes back a win that was settled by other means, so the wallet never paid it.
parked-other = The wallet refused it, and answered “{ $cause }”.
