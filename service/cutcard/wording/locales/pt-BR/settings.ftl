### Brazilian Portuguese, translated by a language model. en/settings.ftl says where each message is used.

step-first-settings = Primeiras configurações da mesa: { $decks ->
    [1] um baralho
   *[other] { $decks } baralhos
}, blackjack paga { $odds }, e apostas de { $bets }.
step-settings = As configurações mudam: { $changes }.
setting-changed = { $setting }, de { $was } para { $now }
setting-order = a ordem das moedas
setting-in = { $setting } em { $currency }
setting-side-bet = aposta paralela { $name }
setting-line = { $bet }, combinação { line-name }
setting-pays = { $odds } com { $conditions }
setting-pushes = empata com blackjack
range = { $least } a { $most }
seconds = { $seconds } s
yes = sim
no = não

setting = { $name ->
    [decks] baralhos
    [soft_17] 17 flexível do crupiê
    [blackjack_pays] pagamento do blackjack
    [hole_card] carta fechada
    [dealer_blackjack_takes] o que o blackjack do crupiê leva
    [double_on] mãos que podem dobrar
    [double_after_split] dobrar depois de dividir
    [max_hands] máximo de mãos por lugar
    [resplit_aces] dividir ases de novo
    [hit_split_aces] sortear com ases divididos
    [split_deal] distribuição depois de dividir
    [surrender] desistência
    [insurance] seguro
    [even_money] pagamento 1:1
    [stray_card] carta fora de hora
    [charlie] cartas para um Charlie
    [free_double] dobras grátis
    [free_split] divisões grátis
    [dealer_22] 22 do crupiê
    [bet_behind] apostas por trás
    [seating] formato da mesa
    [min_bet] aposta mínima
    [max_bet] aposta máxima
    [min_side_bet] aposta paralela mínima
    [max_side_bet] aposta paralela máxima
    [second_supervisor_above] máximo que um supervisor movimenta sozinho
    [decimal_places] casas decimais
    [max_behind_seat] máximo por trás de um lugar
    [max_side_bet_total] total máximo em uma aposta paralela
    [max_round_payout] pagamento máximo de uma rodada
    [min_tip] gorjeta mínima
    [max_tip] gorjeta máxima
    [betting_ms] tempo para apostar
    [offers_ms] tempo para responder a uma oferta
    [decision_ms] tempo para decidir
    [wallet_ms] tempo para a carteira
    [overdue_ms] tempo até o crupiê estar atrasado
    [idle_seat_ms] tempo até liberar um lugar inativo
    [assumed_end_ms] tempo até o fim presumido
    [video_lag_ms] margem para o atraso do vídeo
    [follow_ms] tempo para as carteiras de muitos jogadores
    [burn_cards] cartas a queimar
    [cut_card_after] cartas antes da carta de corte
    [assume_peek] presumir a conferência
    [assume_reveal] presumir a revelação
    [assume_end] presumir o fim
    [dealer_entry] registro pelo crupiê
    [wallet] apostas pela carteira
    [engine] motor
    [continuous_shuffler] embaralhador contínuo
    [second_supervisor_for] deliberações que exigem um segundo supervisor
    [max_players] máximo de jogadores
   *[other] { $name }
}

setting-value = { $value ->
    [stand] ficar
    [hit] sortear
    [peek_ace_ten] conferir com ás ou dez
    [peek_ace] conferir com ás
    [no_peek] não conferir
    [none] nenhuma
    [all] todas as apostas
    [original] aposta inicial
    [any] quaisquer duas cartas
    [both_first] as duas mãos primeiro
    [one_at_a_time] uma mão de cada vez
    [late] tardia
    [early] antecipada
    [in_turn] na própria vez
    [burn] queimada
    [next_card] guardada como próxima carta
    [bust] estouro
    [push] empate
    [seats] lugares
    [common] mão comum
    [correction] correções
    [key_card] cartas digitadas
    [write_off] baixas
    [first_two] as duas primeiras cartas
    [first_two_and_up] as duas primeiras cartas e a carta aberta
    [dealer] a mão do crupiê
   *[other] { $value }
}
