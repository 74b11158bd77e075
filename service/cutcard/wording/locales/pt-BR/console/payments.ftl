### Brazilian Portuguese, translated by a language model. en/console/payments.ftl says where each message is used.

payment-title = Transferências
payment-wallet = Carteira
payment-player = Jogador
payment-transfer = Transferência
payment-amount = Valor
payment-id = Identificador
payment-kind = { $kind ->
    [TRANSFER_KIND_WIN] Prêmio
   *[other] Estorno
}
payment-state = { $state ->
    [TRANSFER_STATE_TAKEN] Pago
    [TRANSFER_STATE_PARKED] Não pago
    [TRANSFER_STATE_SETTLED_OUTSIDE] Acertado por outros meios
   *[other] A caminho
}
payment-short = Diferença de { $amount }
payment-left-out = Apostas omitidas, a começar pelas pagas: { $count }
statement-download = Baixar extrato
statement-about = O extrato traz as cartas e as apostas de { $operator } e é assinado pelo estúdio.
