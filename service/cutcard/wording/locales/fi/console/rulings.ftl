### Finnish, translated by a language model. en/console/rulings.ftl says where each message is used.

ruling-halt = Pysäytä
ruling-resume = Jatka
ruling-key-card = Syötä kortti
ruling-correct-card = Korjaa kortti
ruling-insert-card = Lisää kortti
ruling-strike-card = Hylkää kortti
ruling-void-seat = Mitätöi paikka
ruling-void-round = Mitätöi kierros
ruling-free-seat = Vapauta paikka
ruling-pause = Tauolle
ruling-open = Avaa
ruling-close = Sulje pöytä
ruling-adjust = Oikaise maksu
ruling-adjust-hand = Oikaise käden kaikki panokset
ruling-hand = Käsi
ruling-percent = Montako prosenttia kustakin panoksesta maksetaan: voitto on 200, tasapeli 100
ruling-void-settled = Mitätöi päättynyt kierros
ruling-approve = Hyväksy
ruling-reject = Hylkää
ruling-withdraw = Peru

ruling-choose = Valitse…
ruling-rank = Arvo
ruling-suit = Maa
ruling-suit-name = { $suit ->
    [s] pata
    [h] hertta
    [d] ruutu
   *[c] risti
}
ruling-wrong-card = Väärin luettu kortti
ruling-next-card = Kortti, jota ennen puuttuva kortti tuli
ruling-false-card = Kortti, joka ei tullut kengästä
ruling-seat = Paikka
ruling-wager = Panos
ruling-payout = Koko summa, joka olisi pitänyt maksaa, panos mukaan lukien
ruling-what-to-void = Mitä mitätöidään
ruling-look = Katso korttia itse ja syötä se.
ruling-all-waiting = Kaikki { $count } odottavaa korttia
ruling-exceptions = Valitse kortti kerrallaan
ruling-as-the-rest = Kuten muut
ruling-waiting-card = Odottava kortti { $number }, nostettu klo { $time }
ruling-keyed-card = Odottava kortti { $number }, syötetty klo { $time }
ruling-fate = { $fate ->
    [FATE_DEAL] Jaa peliin
    [FATE_BURN] Polta
   *[other] Hylkää: kengästä ei tullut korttia
}
ruling-reason = Perustelu
ruling-supervisor = Valvojan nimi

ruling-preview = Esikatsele
ruling-confirm = Vahvista
ruling-propose = Ehdota
ruling-effect = Mitä tämä tekee
ruling-moved = Rahaa siirtyy: { $amount }
ruling-needs-second = Toisen valvojan on hyväksyttävä se.
ruling-effect-changed = Pöydän tilanne on muuttunut, samoin vaikutus: lue se uudelleen.
ruling-done = { $ruling }: tehty.
ruling-proposed = Ehdotettu: toisen valvojan on hyväksyttävä se.
ruling-sent = Lähetetty lompakkoon, joka ei ole vielä vastannut.
ruling-proposal-waits = Ehdotus { $proposal } odottaa toista valvojaa
