### Brazilian Portuguese, translated by a language model. en/console/terms.ftl says where each message is used.

term-choice_hit = Sortear
term-choice_stand = Ficar
term-choice_double = Dobrar
term-choice_split = Dividir
term-choice_surrender = Desistir

term-offer_decline = Recusar
term-offer_insurance = Seguro
term-offer_even_money = Receber 1:1
term-offer_surrender = Desistir

term-outcome_win = Vitória
term-outcome_blackjack = Blackjack
term-outcome_even_money = Pagamento 1:1
term-outcome_push = Empate
term-outcome_lose = Derrota
term-outcome_bust = Estouro
term-outcome_surrender = Desistência
term-outcome_void = Anulação
term-outcome_adjusted = Ajuste

term-wager_kind_bet = Aposta
term-wager_kind_double = Dobra
term-wager_kind_split = Divisão
term-wager_kind_insurance = Seguro
term-wager_kind_perfect_pairs = Perfect Pairs
term-wager_kind_twenty_one_plus_three = 21+3
term-wager_kind_side_bet = Aposta paralela
term-wager_kind_tip = Gorjeta

term-transfer_kind_debit = Débito
term-transfer_kind_win = Prêmio
term-transfer_kind_rollback = Estorno
term-transfer_kind_close = Fechamento

term-fate_deal = Dar
term-fate_burn = Queimar
term-fate_strike = Descartar
term-fate_hold = Guardar
term-fate_queue = Pôr em espera

term-table_status_open = Aberta
term-table_status_paused = Pausada
term-table_status_closed = Fechada

term-role_gateway = Gateway
term-role_dealer = Crupiê
term-role_supervisor = Supervisor
term-role_auditor = Auditor
term-role_agent = Agente
term-role_local = Local

cause-early_draw = Carta fora de hora
cause-missed_peek = Faltou conferir
cause-wrongful_peek = Conferência indevida
cause-overdraw = Carta a mais
cause-underdraw = Carta a menos
cause-early_end = Fim antecipado
cause-early_reveal = Revelação antecipada
cause-wrongful_reveal = Revelação indevida
cause-impossible_card = Carta impossível
cause-misread = Falha de leitura
cause-reader_gap = Leitor sem contato
cause-shoe_empty = Sapata vazia
cause-returned_card = Carta recolocada
cause-foreign_card = Carta de outro conjunto
cause-dealer_call = Chamado do crupiê
cause-supervisor = Supervisor
cause-replay_mismatch = Divergência na reprodução
cause-restored = Backup restaurado
