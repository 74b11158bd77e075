### Finnish, translated by a language model. en/steps.ftl says where each message is used.

with-detail = { $what }: { $detail }
who-seat = { $hand ->
    [1] Paikka { $seat }
   *[other] Paikan { $seat } käsi { $hand }
}
who-dealer = Jakaja
who-player = { $player }
hole-card = piilokortti
no-cards = ei kortteja
hand-blackjack = blackjack
hand-bust = yli
hand-charlie = Charlie
hand-free-stake = ilmaispanos
step-about-seat = paikka { $seat }: { $what }
step-assumed = Toiminto oletettiin tehdyksi, joten sitä ei ole tarkistettu.
step-by-dealer = Jakaja kirjasi sen.

step-opened = Kierroksen { $round } panostus alkaa. Jakaja on { $dealer } ja kenkä { $shoe }.
step-withdrawn = Kierroksella { $round } ei ole panoksia, ja se perutaan.
step-seat = { $what }.
step-seat-because = { $what } ({ $cause }).
seat-is = Paikka { $seat } { $state ->
    [ready] on valmis
    [taken] on varattu
   *[freed] vapautuu
}
seat-cause = { $code ->
    [left] pelaaja poistui
    [leaving] pelaaja poistuu kierroksen päättyessä
    [idle] liian kauan ilman panosta
    [closed] pöytä suljettiin
    [refused] lompakko torjui pelaajan
    [ruling] valvojan ratkaisu
   *[other] { $code }
}
step-wager = Paikka { $seat }: { $stake }, { $state }.
stake-by = { $stake }, pelaaja { $player }
stake-behind = { $stake } takapanoksena
wager-state = { $state ->
    [pending] odottaa lompakkoa
    [confirmed] vahvistettu
    [failed] epäonnistui
   *[refunded] palautettu
}
step-betting-closed = Panostus päättyy. Mukana { $count ->
    [one] on paikka { $seats }
   *[other] ovat paikat { $seats }
}.
step-refused = Hylätty: { $what }.
command-by = { $command } (pelaaja { $player })
command = { $code ->
    [take_seat] paikan ottaminen
    [leave_seat] paikalta poistuminen
    [place_bet] panos
    [cancel_bet] panoksen peruminen
    [ready] valmiiksi ilmoittautuminen
    [answer_offer] vastaus tarjoukseen
    [decide] päätös
    [decide_ahead] ennakkopäätös
    [tip] tippi
    [act] jakajan toiminto
    [change_shoe] kengän vaihto
    [sign_in] sisäänkirjautuminen
    [sign_out] uloskirjautuminen
    [rule] ratkaisu
   *[other] komento
}

step-gets = { $who } saa kortin { $card }.
step-gets-and-has = { $who } saa kortin { $card }: { $hand }.
step-hole-card = Jakaja saa piilokortin.
step-keyed = Valvoja syötti sen käsin.
step-it-was = Kortti oli { $card }.
step-never-turned = Kortti oli { $card }, eikä sitä koskaan käännetty.
step-set-aside = Kortti { $fate ->
    [burn] poltetaan
    [strike] hylätään
    [hold] säästetään kuvapuoli alaspäin
    [queue] jää odottamaan
   *[other] siirretään sivuun
}: { $cause }.
cause = { $code ->
    [opening_burn] tavallinen poltto kengän tai jakajan vaihtuessa
    [halted] pöytä on pysäytetty
    [not_needed] sitä ei tarvita
    [ruling] valvojan ratkaisu
    [early_draw] se nostettiin, vaikka ei ollut kortin vuoro
    [missed_peek] se nostettiin ennen kurkistusta
    [overdraw] jakajan käsi oli jo valmis
    [impossible_card] kengässä ei ole enää tuota korttia
    [returned_card] se oli jo nostettu tästä kengästä
    [foreign_card] se on toisesta sarjasta
    [misread] lukija ei pystynyt lukemaan sitä
   *[other] { $code }
}
step-offered = Tarjoukset avautuvat ({ $offers }).
step-answered = { $who } { $offer ->
    [insurance] ottaa vakuutuksen
    [even_money] ottaa tasarahan
    [surrender] luovuttaa
   *[decline] kieltäytyy
}.
step-offers-closed = Tarjoukset sulkeutuvat.
step-answer-taken-back = Jakaja peruu paikan { $seat } vastauksen: { $offer }.
step-peeked = Jakaja kurkistaa: ei blackjackia.
step-peeked-blackjack = Jakaja kurkistaa: blackjack.
step-asked = { $who } on vuorossa, ja summa on { $total }: { $choices }.
step-decided = { $who } { $does }.
step-timed-out = Aika loppuu. { $who } { $does }.
does = { $choice ->
    [hit] ottaa kortin
    [double] tuplaa
    [split] jakaa parin
    [surrender] luovuttaa
   *[stand] jää
}
step-revealed = Jakaja kääntää kortin { $card }: { $hand }.
step-ended = Kierros päättyy. Jakajan käsi: { $hand }.
step-void = Kierros mitätöidään: kaikki panokset palautetaan.
step-overdue = Myöhässä: pöytä on odottanut { $due ->
    [card] korttia
    [burn] poltettavaa korttia
    [peek] kurkistusta
    [reveal] piilokortin kääntämistä
    [end] kierroksen päättämistä
   *[other] jakajaa
} { $seconds } s.

step-all-asked = Pelaajat ovat vuorossa.
step-common-card = Yhteinen kortti on { $card }.
step-common-cards = yhteiset kortit { $cards }
step-paths = Kädet ovat nyt: { $paths }.
step-path = { $hands }, { $players ->
    [one] 1 pelaaja
   *[other] { $players } pelaajaa
}
step-ahead = { $who } päättää ennakkoon: { $choice }.
step-ahead-dropped = Paikalla { $seat } ei ole enää ennakkopäätöstä.
step-round-decided = Tulos on selvillä, ja maksut seuraavat.
step-position-settled = { $who }: käsi on { $hands } ja nettotulos { $net }.
step-position-amended = { $who }: nettotulos on { $now } (aiemmin { $was }).
step-tip = { $who } antaa jakajalle { $dealer } tippiä { $amount }, { $state }.

step-irregularity = Poikkeama.
step-irregularity-by = Poikkeama, jakajana { $dealer }.
step-halted = Pöytä pysähtyy.
step-halt-extended = Pysäytyksellä on nyt nämä syyt:
step-rules = { $supervisor } päättää { $ruling } ({ $reason }).
step-proposes = { $supervisor } haluaa { $ruling } ja pyytää hyväksyntää ({ $reason }).
step-approved-by = { $supervisor } hyväksyy.
ruling = { $code ->
    [halt] pysäyttää pöydän
    [resume] jatkaa peliä
    [key_card] syöttää kortin käsin
    [correct_card] korjata kortin
    [insert_card] lisätä kortin
    [strike_card] hylätä kortin
    [void_seat] mitätöidä paikan panokset
    [void_round] mitätöidä kierroksen
    [void_settled] mitätöidä jo ratkaistut panokset
    [adjust] oikaista maksun
    [adjust_hand] oikaista käden maksun
    [pause] panna pöydän tauolle
    [close] sulkea pöydän
    [open] avata pöydän
    [approve] hyväksyä ehdotuksen
    [reject] hylätä ehdotuksen
    [withdraw] perua ehdotuksen
    [resolve_transfer] käsitellä selvitettävän siirron
    [free_seat] vapauttaa paikan
   *[other] puuttua peliin
}
step-answers-proposal = { $supervisor } vastaa ehdotukseen ({ $reason }).
step-proposal-ends = Ehdotus päättyy.
step-mended = Kortit on korjattu. Jakaja: { $dealer }; { $seats }.
step-amended = { $what }.
round-is-amended = Kierrosta { $round } oikaistaan
step-nets = paikan { $seat } nettotulos on { $now } (aiemmin { $was })

step-status-later = Pöytä on nyt { $status } ja kierroksen jälkeen { $later }.
step-dealer-in = { $dealer } aloittaa jakajana.
step-dealer-out = { $dealer } kirjautuu ulos.
step-shoe-loaded = Kenkä { $shoe } otetaan käyttöön. Siinä on { $decks ->
    [one] yksi pakka
   *[other] { $decks } pakkaa
}.
step-shuffler-loaded = Kenkä { $shoe } otetaan käyttöön. Jatkuvassa sekoittajassa on { $decks ->
    [one] yksi pakka
   *[other] { $decks } pakkaa
}.
step-shoe-retired = Kenkä { $shoe } poistetaan käytöstä: jaettu { $dealt }, poltettu { $burned }, jäljellä { $left }.
step-cut-card = Katkaisukortti on tullut { $source ->
    [reader] lukijan mukaan
    [dealer] jakajan mukaan
   *[count] korttilaskurin mukaan
}.
step-cut-card-taken-back = Jakaja peruu ilmoituksen katkaisukortista.
step-started = cutcard { $version } käynnistää pöydän.
step-started-on = cutcard { $version } käynnistää pöydän solmussa { $node }.
step-restored = Pöytä on palautettu varmuuskopiosta, ja sen uusi sarja on { $lineage }.
step-software = Koodin tiiviste on { $code } ja asetusten { $config }.
step-config-reloaded = Asetukset luetaan uudelleen, ja niiden tiiviste on nyt { $config }.
step-clock-jumped = Kello hyppää ajasta { $time }. Sitä edeltävät tai seuraavat ajat ovat väärin.
step-reader = Lukijan ilmoitus: { $what }.
reader-note = { $code ->
    [misread] lukukelvoton kortti
    [cut_card] katkaisukortti
    [alarm] hälytys
    [status] tila
    [gap] yhteyskatko
    [noise] häiriötä linjalla
    [repeat] toisto
   *[other] { $code }
}

step-transfer = Lompakkoon: { $transfer }.
step-transfer-now = Siirto on nyt { $state }: { $transfer }.
transfer-state = { $state ->
    [owed] matkalla lompakkoon
    [taken] kirjattu lompakkoon
    [parked] maksamatta ja valvojan selvitettävänä
    [settled_outside] hoidettu muulla tavoin
   *[other] tuntemattomassa tilassa
}
step-short = Siitä puuttuu { $amount }.
step-parked = Valvojan selvitettäväksi: { $transfer }.
