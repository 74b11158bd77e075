### Finnish, translated by a language model. en/console/practice.ftl says where each message is used.

practice-lead = Pelaa leikkirahalla simuloitua jakajaa vastaan. Tai toimi jakajana: nosta kortit itse, niin pöytä kertoo jokaisesta poikkeamasta.
practice-no-tables = Mikään pöytä ei ota vieraita. Komento ”cutcard demo” käynnistää sellaisia.
practice-take-seat = Ota paikka
practice-deal = Toimi jakajana
practice-taken = { $place } (varattu)
practice-leave = Poistu pöydästä
practice-away = olit poissa, joten paikkasi vapautui

practice-draw = Nosta
practice-misread = Lukuvirhe
practice-rule-in-pit = Tee ratkaisu valvontanäkymässä
practice-leave-to-rule = Poistu pöydästä, niin simuloitu valvoja tekee ratkaisun.

practice-your-seat = Sinun paikkasi
practice-money = Leikkiraha
practice-stake = Panos
practice-bet = Panosta { $amount }
practice-behind = Takapanos paikalle { $seat }
practice-stake-refused = lompakko hylkäsi panoksesi: { $reason }
practice-place-bet = Aseta panoksesi
practice-bet-is-in = Panoksesi on asetettu
practice-choose-chip = Valitse pelimerkki ja panosta.
practice-take-offer = Tartutko tarjoukseen?
practice-dealer-shows = Jakajan avokortti on { $total }.
practice-dealer-shows-ace = Jakajan avokortti on ässä.
practice-your-turn = Sinun vuorosi: { $total }
practice-others-decide = Muut tekevät päätöksiään
practice-halted = Pöytä on pysäytetty
practice-halted-detail = Valvoja on tulossa. Panoksesi on turvassa.
practice-wait-peek = Jakaja kurkistaa
practice-wait-reveal = Jakaja kääntää kortin
practice-wait-end = Voittoja lasketaan
practice-wait-shoe = Kenkää vaihdetaan
practice-wait-burn = Korttia poltetaan
practice-in-play = Kätesi on pelissä.
practice-riding = Panoksesi seuraa paikkaa { $seat }.
practice-next-round = Voit panostaa, kun seuraava kierros alkaa.
practice-last-round = Edellinen kierros { $net }.
practice-payout = { $wager }: { $outcome }.
practice-payout-line = { $wager }: { $outcome } ({ $line }).
practice-free-won = Ilmaispanokset voittivat { $amount }.
