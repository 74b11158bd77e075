### Brazilian Portuguese, translated by a language model. en/stakes.ftl says where each message is used.

payout = { $why }: aposta de { $staked }, retorno de { $back }

pays-higher = { $points } vence { $dealer } e paga 1:1
pays-lower = { $points } perde para { $dealer }
pays-push = { $points } empata
pays-bust = { $points } estourou
pays-dealer-bust = o crupiê estourou, e { $points } paga 1:1
pays-blackjack = blackjack paga { $odds }
pays-two-blackjacks = dois blackjacks empatam
pays-dealer-blackjack = o crupiê tem blackjack
pays-original-only = o blackjack do crupiê leva só a aposta inicial
pays-even-money = pagamento garantido de 1:1
pays-surrender = a desistência devolve metade
pays-insurance = o seguro paga 2:1
pays-no-insurance = o crupiê não tem blackjack
pays-line = { line-name } paga { $odds }:1
pays-line-at = { line-name } paga { $odds }
line-name = { KEY($line) ->
    [perfect_pair] par perfeito
    [coloured_pair] par da mesma cor
    [mixed_pair] par misto
    [suited_trips] trinca do mesmo naipe
    [straight_flush] straight flush
    [trips] trinca
    [straight] sequência
    [flush] flush
    [suited] mesmo naipe
    [suited_20] 20 do mesmo naipe
    [suited_21] 21 do mesmo naipe
    [suited_6-7-8] 6-7-8 do mesmo naipe
    [suited_7-7-7] 7-7-7 do mesmo naipe
    [matched_20] 20 com cartas idênticas
    [queens_of_hearts] par de damas de copas
    [queens_of_hearts_and_dealer_blackjack] par de damas de copas com blackjack do crupiê
    [royal_match] casal real
    [bust_with_3_cards] estouro com 3 cartas
    [bust_with_4_cards] estouro com 4 cartas
    [bust_with_5_cards] estouro com 5 cartas
    [bust_with_6_cards] estouro com 6 cartas
    [bust_with_7_cards] estouro com 7 cartas
    [bust_with_8_or_more_cards] estouro com 8 cartas ou mais
   *[other] { $line }
}
pays-no-line = nenhuma combinação premiada
pays-blackjack-pushes = a aposta paralela empata com um blackjack
pays-charlie = um Charlie de { $cards } cartas paga 1:1
pays-dealer-22 = o 22 do crupiê empata
pays-with-free = { $why }, e as apostas grátis ganham { $won }
pays-no-pair = nenhum par
pays-no-poker-hand = sem trinca, sequência ou flush
pays-void = anulação
pays-adjusted = valor definido por um supervisor

refund-bet-changed = a aposta foi alterada
refund-bet-cancelled = a aposta foi cancelada
refund-bet-failed = a aposta feita junto com ela falhou
stake-asked-again = o valor é pedido de novo, agora que a aposta menor foi devolvida
refund-player-left = o jogador saiu
refund-seat-voided = as apostas do lugar foram anuladas
refund-round-voided = a rodada foi anulada
refund-voided-later = anulação após a rodada
wallet-too-slow = a carteira não respondeu a tempo

no-such-side-bet = esta mesa não tem a aposta paralela { $given }: ela tem { $offered }
side-bet-not-taken = esta mesa não aceita { $title } em { $currency }
side-bet-twice = a aposta paralela { $given } foi informada duas vezes

stake-bet = aposta
stake-double = dobra
stake-split = divisão
stake-insurance = seguro
stake-side-bet = aposta paralela { $title }
named-wager = { $hand ->
    [1] { $kind } de { $amount }
   *[other] { $kind } de { $amount } na mão { $hand }
}
transfer-debit = débito
transfer-win = prêmio
transfer-rollback = estorno
transfer-close = fechamento
named-transfer = { $kind } de { $amount } (jogador { $player })
transfer-by-id = transferência { $id }
