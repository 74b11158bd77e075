### Finnish, translated by a language model. en/console/payments.ftl says where each message is used.

payment-title = Siirrot
payment-wallet = Lompakko
payment-player = Pelaaja
payment-transfer = Siirto
payment-amount = Summa
payment-id = Tunniste
payment-kind = { $kind ->
    [TRANSFER_KIND_WIN] Voitto
   *[other] Palautus
}
payment-state = { $state ->
    [TRANSFER_STATE_TAKEN] Maksettu
    [TRANSFER_STATE_PARKED] Maksamatta
    [TRANSFER_STATE_SETTLED_OUTSIDE] Hoidettu muulla tavoin
   *[other] Matkalla
}
payment-short = Puuttuu { $amount }
payment-left-out = Pois jätettyjä panoksia, maksetut ensin: { $count }
statement-download = Lataa ote
statement-about = Otteessa ovat kortit ja operaattorin { $operator } panokset, ja studio on allekirjoittanut sen.
