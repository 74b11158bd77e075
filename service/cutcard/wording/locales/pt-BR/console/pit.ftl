### Brazilian Portuguese, translated by a language model. en/console/pit.ftl says where each message is used.

pit-title = Interrompidas: { $count }
pit-show = Mostrar
pit-count-tables = Mesas
pit-count-halted = Interrompidas
pit-count-attention = Pedem atenção
pit-count-proposals = A aprovar
pit-count-parked = Pendentes
pit-count-readers = Leitores inativos
pit-search = Mesa ou crupiê
pit-search-label = Filtrar por mesa ou crupiê
pit-no-match = Nenhuma mesa encontrada.
pit-damaged-tables = Mesas danificadas
pit-damage = Desligada, porque os dados estão danificados: { $damage }.
pit-damage-in-the-past = O jogo continua, mas há dados anteriores danificados: { $damage }.

pit-damaged = Danificada
pit-no-node = Sem nó
pit-halted-for = Interrompida há { $time }
pit-overdue = Em atraso
pit-irregularity = Irregularidade
pit-proposals = { $count } a aprovar
pit-parked = { $count ->
    [1] 1 pendente
   *[other] { $count } pendentes
}
pit-no-dealer = Sem crupiê
pit-seats = { $count }/7 lugares
pit-pace = { $count } rodadas/h
pit-reader = Leitor
pit-reader-down = Leitor inativo

pit-table = Mesa { $title }
pit-close-panel = Fechar o painel
pit-halt = Interrompida há { $time }: { $cause }
pit-keyed-waiting = { $count ->
    [1] 1 carta foi digitada e será dada primeiro.
   *[other] { $count } cartas foram digitadas e serão dadas primeiro.
}
pit-drawn-waiting = { $count ->
    [1] 1 carta tirada desde então aguarda você.
   *[other] { $count } cartas tiradas desde então aguardam você.
}
pit-rulings = Deliberações
pit-dealer = Crupiê
pit-round = Rodada
pit-shoe = Sapata
pit-node = Nó
pit-irregularities = Irregularidades desde a última rodada
pit-last-round = Última rodada
pit-recall = Ver a rodada no histórico

pit-parked-transfers = Transferências pendentes
pit-transfer = { $kind ->
    [TRANSFER_KIND_WIN] Prêmio de { $amount } para { $player }
    [TRANSFER_KIND_ROLLBACK] Estorno de { $amount } (jogador { $player })
   *[other] Fechamento da rodada (jogador { $player })
}
pit-also-owed = Também em aberto: { $transfer }.
pit-resolve = Resolver
pit-resolve-how = O que fazer com ela
pit-send = Enviar à carteira
pit-send-again = Enviar de novo à carteira
pit-settled-outside = Foi acertada por outros meios
pit-wallet-took = { $transfer }: a carteira aceitou.
pit-wallet-refused = { $transfer }: a carteira recusou, e a transferência está pendente de novo. { $cause }

pit-feed = Irregularidades e deliberações
pit-feed-empty = Nada recente.
pit-feed-dealer = Crupiê: { $dealer }.
pit-feed-reason = Motivo: { $reason }
pit-feed-halted = Interrompida: { $cause }
pit-feed-still-halted = Interrompida também por: { $cause }
pit-feed-ruling = Deliberação de { $by }
pit-feed-approved-ruling = Deliberação de { $by }, aprovada por { $approver }
pit-feed-failed = A deliberação de { $by } falhou
pit-feed-proposal = Proposta { $proposal } de { $by }
pit-feed-answer = { $outcome ->
    [PROPOSAL_OUTCOME_APPROVED] Proposta aprovada por { $by }
    [PROPOSAL_OUTCOME_REJECTED] Proposta rejeitada por { $by }
    [PROPOSAL_OUTCOME_WITHDRAWN] Proposta retirada por { $by }
   *[other] A proposta perdeu a validade
}
pit-feed-parked = Transferência pendente
pit-feed-taken = Transferência aceita pela carteira
