### Finnish, translated by a language model. en/console/pit.ftl says where each message is used.

pit-title = { $count } pysäytetty
pit-show = Näytä
pit-count-tables = Pöydät
pit-count-halted = Pysäytetyt
pit-count-attention = Vaativat huomiota
pit-count-proposals = Hyväksyttävät
pit-count-parked = Selvitettävät
pit-count-readers = Lukijaviat
pit-search = Pöytä tai jakaja
pit-search-label = Suodata pöydän tai jakajan mukaan
pit-no-match = Mikään pöytä ei vastaa hakua.
pit-damaged-tables = Vioittuneet pöydät
pit-damage = Sammutettu, koska tiedot ovat vioittuneet: { $damage }.
pit-damage-in-the-past = Peli jatkuu, mutta aiemmat tiedot ovat vioittuneet: { $damage }.

pit-damaged = Vioittunut
pit-no-node = Ei solmua
pit-halted-for = Pysäytetty { $time }
pit-overdue = Myöhässä
pit-irregularity = Poikkeama
pit-proposals = { $count } hyväksyttävänä
pit-parked = { $count } selvitettävänä
pit-no-dealer = Ei jakajaa
pit-seats = { $count }/7 paikkaa
pit-pace = { $count } kierr./h
pit-reader = Lukija
pit-reader-down = Lukija ei vastaa

pit-table = Pöytä { $title }
pit-close-panel = Sulje paneeli
pit-halt = Pysäytettynä { $time }: { $cause }
pit-keyed-waiting = { $count ->
    [one] 1 kortti on syötetty käsin, ja se jaetaan ensin.
   *[other] { $count } korttia on syötetty käsin, ja ne jaetaan ensin.
}
pit-drawn-waiting = { $count ->
    [one] 1 sen jälkeen nostettu kortti odottaa sinua.
   *[other] { $count } sen jälkeen nostettua korttia odottaa sinua.
}
pit-rulings = Ratkaisut
pit-dealer = Jakaja
pit-round = Kierros
pit-shoe = Kenkä
pit-node = Solmu
pit-irregularities = Poikkeamat edellisen kierroksen jälkeen
pit-last-round = Edellinen kierros
pit-recall = Avaa kierros historiassa

pit-parked-transfers = Selvitettävät siirrot
pit-transfer = { $kind ->
    [TRANSFER_KIND_WIN] Voitto { $amount } pelaajalle { $player }
    [TRANSFER_KIND_ROLLBACK] Palautus { $amount } (pelaaja { $player })
   *[other] Kierroksen päätös (pelaaja { $player })
}
pit-also-owed = Lisäksi odottaa: { $transfer }.
pit-resolve = Selvitä
pit-resolve-how = Mitä siirrolle tehdään
pit-send = Lähetä lompakkoon
pit-send-again = Lähetä lompakkoon uudelleen
pit-settled-outside = Se on hoidettu muulla tavoin
pit-wallet-took = { $transfer }: lompakko on kirjannut sen.
pit-wallet-refused = { $transfer }: hylätty, ja jälleen selvitettävänä. { $cause }

pit-feed = Poikkeamat ja ratkaisut
pit-feed-empty = Ei viime aikoina.
pit-feed-dealer = Jakaja: { $dealer }.
pit-feed-reason = Perustelu: { $reason }
pit-feed-halted = Pysäytetty: { $cause }
pit-feed-still-halted = Pysäytyksen toinen syy: { $cause }
pit-feed-ruling = Ratkaisun teki { $by }
pit-feed-approved-ruling = Ratkaisun teki { $by }, hyväksyi { $approver }
pit-feed-failed = Ratkaisu epäonnistui ({ $by })
pit-feed-proposal = Ehdotus { $proposal }, tekijänä { $by }
pit-feed-answer = { $outcome ->
    [PROPOSAL_OUTCOME_APPROVED] { $by } hyväksyi ehdotuksen
    [PROPOSAL_OUTCOME_REJECTED] { $by } hylkäsi ehdotuksen
    [PROPOSAL_OUTCOME_WITHDRAWN] { $by } perui ehdotuksen
   *[other] Ehdotus raukesi
}
pit-feed-parked = Siirto jäi selvitettäväksi
pit-feed-taken = Lompakko kirjasi siirron
