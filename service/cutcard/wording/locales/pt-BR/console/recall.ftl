### Brazilian Portuguese, translated by a language model. en/console/recall.ftl says where each message is used.

recall-title = Histórico
recall-rounds = Rodadas
recall-reports = Relatórios
recall-reading = Lendo o registro…
recall-nothing = Nada a mostrar.
recall-no-match = Nenhuma rodada encontrada.

recall-round = Rodada
recall-table = Mesa
recall-all-tables = Todas as mesas
recall-dealer = Crupiê
recall-player = Jogador
recall-shoe = Sapata
recall-irregularity = Irregularidade
recall-with-or-without = Com ou sem
recall-any-irregularity = Qualquer irregularidade
recall-from = De
recall-until = Até
recall-search = Buscar
recall-report = Relatório

recall-ended = Fim
recall-had = Total
recall-players = Jogadores
recall-staked = Apostado
recall-house = Casa
recall-players-net = Líquido do jogador
recall-notes = Observações
recall-damaged = Danificada
recall-void = Anulada
recall-amended = Retificada
recall-proposed = Deliberação aguarda aprovação
recall-older = Rodadas mais antigas
recall-narrow = Refine a busca para ver rodadas mais antigas.

recall-verified = Verificada
recall-not-verified = Falhou na verificação
recall-record-wrong = O lançamento { $record } falhou na verificação
recall-assumed = Presumido, e por isso não verificado
recall-act = { $act ->
    [peek] a conferência
    [reveal] a revelação
   *[end] o fim
}
recall-start = Início
recall-card = Carta
recall-result = Resultado
recall-step = Passo
recall-steps = Passos
recall-step-of = Passo { $step } de { $steps }
recall-steps-left-out = Recusas e avisos do leitor omitidos: { $count }
recall-arithmetic = Contas
recall-seat = Lugar
recall-wager = Aposta
recall-outcome = Desfecho
recall-why = Motivo
recall-payout = Pagamento
recall-net = Líquido
recall-crowd = Jogadores sem lugar
recall-common-hand = Mão comum
recall-behind = Por trás do { $seat }
recall-tell-player = Mostrar os passos do jogador
recall-name-a-player = Informe um jogador para ver os passos e os pagamentos dele.
recall-not-in-crowd = Esse jogador não tinha aposta entre estes.
recall-proof = Prova
recall-download = Baixar a prova
recall-verifies = O hash dos lançamentos bate com o ponto de controle assinado, a reprodução dá os mesmos eventos e as contas fecham.
recall-not-replayed = O hash dos lançamentos bate com o ponto de controle assinado. Uma rodada com tantos jogadores não é reproduzida aqui: cutcard audit show a reproduz e confere as contas.
recall-proof-later = A prova contém cartas queimadas e só pode ser baixada depois que esta sapata for retirada.
recall-checkpoint = Ponto de controle e chave
recall-software = Jogada pelo cutcard { $version } no nó { $node }
recall-digests = Estes são os hashes do código instalado e da configuração.
recall-cosigned = A testemunha { $witness } a assinou: { $time }.
recall-compare = Compare-os com os que você guardou.
