### Brazilian Portuguese, translated by a language model. en/basics.ftl says where each message is used.

verbatim = { $text }
list = { $items }
either = { $first } ou { $second }
two-clauses = { $first }; { $second }
two-sentences = { $first } { $second }
money = { $currency } { $amount }
money-in-minor-units = { $amount } na menor unidade de { $currency }

seat = lugar { $seat }
seat-and-hand = lugar { $seat }, mão { $hand }
total = { $points }
total-soft = { $points } flexível
cards = { $cards } ({ $total })
no-card = nenhuma carta
split-hands = { $first } | { $second }
with-hole-card = { $hand } e a carta fechada

choice-hit = sortear
choice-stand = ficar
choice-double = dobrar
choice-split = dividir
choice-surrender = desistir

offer-decline = recusa
offer-insurance = seguro
offer-even_money = pagamento 1:1
offer-surrender = desistência

status-open = aberta
status-paused = pausada
status-closed = fechada

awaited-nothing = a abertura por um supervisor
awaited-sign_in = a entrada de um crupiê
awaited-shoe = uma nova sapata
awaited-burn = uma carta para queimar
awaited-bets = as apostas
awaited-wallet = a carteira
awaited-card = { $seat ->
    [0] uma carta para o crupiê
   *[other] uma carta para o lugar { $seat }
}
awaited-offers = as respostas às ofertas
awaited-peek = a conferência da carta fechada
awaited-decision = a decisão do lugar { $seat }
awaited-reveal = a revelação da carta fechada
awaited-end = o fim da rodada
awaited-ruling = a deliberação de um supervisor
