### Brazilian Portuguese, translated by a language model. en/console/report.ftl says where each message is used.

report-span = { $count ->
    [1] 1 rodada, de { $first } a { $last }.
   *[other] { $count } rodadas, de { $first } a { $last }.
}
report-latest = As últimas { $count } rodadas, de { $first } a { $last }. “cutcard audit report” lê todas.

report-return = Retorno comparado ao teórico, { $currency }
report-chart = Retorno em { $currency }: { $actual }, contra { $theory } na teoria
report-rounds = Rodadas
report-actual = Real
report-theory = Teórico
report-staked = Apostado
report-house = Casa
report-side-bet = Aposta paralela
report-basic-strategy = Teórico, com a estratégia básica
report-interval = Intervalo de 95%
report-too-few = Poucas rodadas para comparar com a teoria.
report-inside = O valor teórico está dentro do intervalo de 95%, de { $low } a { $high }.
report-outside = O valor teórico está fora do intervalo de 95%, de { $low } a { $high }.

report-dealers = Irregularidades por crupiê
report-dealers-rate = Irregularidades por crupiê, a cada 100 rodadas
report-no-dealer = Sem crupiê
report-pace = { $count ->
    [1] 1 rodada de { $seconds } s
   *[other] { $count } rodadas de { $seconds } s
}
report-unchecked = { $count } sem verificação completa
report-dealers-left-out = Crupiês omitidos, sem mais irregularidades do que estes: { $count }
report-tips = Gorjetas
report-tipped = Valor
report-tips-apart = As gorjetas não entram nas apostas nem no retorno.

report-protection = Proteção do jogo
report-subject = Quem ou o quê
report-finding = Pode indicar
report-false-alarms = Taxa de alarme falso
report-evidence = Evidência
report-no-flags = Nada foi sinalizado.
report-tested = Sapatas testadas: { $shoes }. Mesas: { $tables }. Jogadores, pelas apostas: { $players }. Jogadores, por conhecer a carta fechada: { $guessers }.
report-flags-about = Um sinal é motivo para investigar, não uma prova. No máximo { $rate } dos relatórios de jogo honesto têm algum.
report-test = { $test ->
    [ranks] Cartas a menos ou a mais
    [tens] Cartas de valor dez a menos ou a mais
    [stakes] Contagem de cartas
    [poor_splits] Divisão em favor de uma aposta por trás
    [failed_follows] Pagar só para acompanhar boas jogadas
    [hole_card_insurance] Seguro com conhecimento da carta fechada
    [hole_card_plays] Jogadas com conhecimento da carta fechada
    [returned_card] Uma carta devolvida à sapata
    [foreign_card] Uma carta de outro conjunto
   *[other] { $test }
}
