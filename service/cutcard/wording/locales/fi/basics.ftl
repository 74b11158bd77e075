### Finnish, translated by a language model. en/basics.ftl says where each message is used.

verbatim = { $text }
list = { $items }
either = { $first } tai { $second }
two-clauses = { $first }; { $second }
two-sentences = { $first } { $second }
money = { $amount } { $currency }
money-in-minor-units = { $amount } valuutan { $currency } pienintä yksikköä

seat = paikka { $seat }
seat-and-hand = paikka { $seat }, käsi { $hand }
total = { $points }
total-soft = pehmeä { $points }
cards = { $cards } ({ $total })
no-card = ei korttia
split-hands = { $first } | { $second }
with-hole-card = { $hand } ja piilokortti

choice-hit = ota kortti
choice-stand = jää
choice-double = tuplaa
choice-split = jaa
choice-surrender = luovuta

offer-decline = kieltäytyminen
offer-insurance = vakuutus
offer-even_money = tasaraha
offer-surrender = luovutus

status-open = auki
status-paused = tauolla
status-closed = suljettu

awaited-nothing = valvojaa avaamaan sen
awaited-sign_in = jakajan kirjautumista
awaited-shoe = uutta kenkää
awaited-burn = poltettavaa korttia
awaited-bets = panoksia
awaited-wallet = lompakon vastausta
awaited-card = { $seat ->
    [0] korttia jakajalle
   *[other] korttia paikalle { $seat }
}
awaited-offers = vastauksia tarjouksiin
awaited-peek = kurkistusta
awaited-decision = paikan { $seat } päätöstä
awaited-reveal = piilokortin kääntämistä
awaited-end = kierroksen päättämistä
awaited-ruling = valvojan ratkaisua
