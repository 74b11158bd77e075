### Finnish, translated by a language model. en/irregularities.ftl says where each message is used.

happened-early_draw = Kortti nostettiin, vaikka ei ollut kortin vuoro.
remedy-early_draw = Kortti on ylimääräinen: se poltetaan tai säästetään.

happened-missed_peek = Kortti nostettiin alkujaon jälkeen ennen kurkistusta.
remedy-missed_peek = Kortti on ylimääräinen: se poltetaan tai säästetään. Kurkistus on yhä tekemättä.

happened-wrongful_peek = Jakaja kurkisti, vaikka ei ollut kurkistuksen vuoro.
remedy-wrongful_peek = Se kirjataan, eikä siihen vastata.

happened-overdraw = Kortti nostettiin, vaikka jakajan käsi oli jo valmis.
remedy-overdraw = Kortti poltetaan, ja tulos jää voimaan.

happened-underdraw = Jakaja yritti päättää kierroksen, vaikka kortti oli vielä nostamatta.
remedy-underdraw = Kierros jatkuu, ja jakaja nostaa kortin.

happened-early_end = Jakaja yritti päättää kierroksen kesken.
remedy-early_end = Kierros jatkuu.

happened-early_reveal = Piilokortti käännettiin ennen kuin pelaajien vuorot olivat ohi.
remedy-early_reveal = Jatka peliä kortti näkyvillä ja tarjoukset suljettuina, tai mitätöi kierros.

happened-wrongful_reveal = Jakaja ilmoitti kääntäneensä piilokortin, vaikka sellaista ei ollut.
remedy-wrongful_reveal = Se kirjataan.

happened-impossible_card = Sama kortti tuli useammin kuin se on kengässä.
remedy-impossible_card = Lukema hylätään, ja vuorossa ollut kortti on yhä jakamatta. Tarkista kortti ja kenkä.

happened-misread = Lukija havaitsi kortin mutta ei pystynyt lukemaan sitä.
remedy-misread = Syötä kortti käsin, tai jatka peliä ja lue se uudelleen.
misread-is-keyed = Valvoja on syöttänyt sen käsin: jatka peliä, niin se jaetaan.

happened-reader_gap = Yhteys lukijaan katkesi kesken kierroksen, joten kortti on voinut jäädä lukematta.
remedy-reader_gap = Jatka, kun pöydän kortit vastaavat näyttöä.

happened-shoe_empty = On kortin vuoro, mutta laskurin mukaan kenkä on tyhjä.
remedy-shoe_empty = Mitätöi kierros ja vaihda kenkä.

happened-returned_card = Aiemmalla kierroksella jaettu tai poltettu kortti tuli samasta kengästä uudelleen.
remedy-returned_card = Lukema hylätään, ja vuorossa ollut kortti on yhä jakamatta. Ota kortti talteen ja tarkista kenkä ja video.

happened-foreign_card = Kengästä tuli kortti, joka ei ole samaa sarjaa kuin kengän ensimmäinen kortti.
remedy-foreign_card = Lukema hylätään, ja vuorossa ollut kortti on yhä jakamatta. Ota kortti talteen ja tarkista kenkä ja video.

halt-dealer-call = Jakaja kutsui valvojan.
halt-supervisor = Valvoja pysäytti pöydän.
halt-replay-mismatch = Lokin toisto antoi eri tuloksen kuin on kirjattu: { $where }
halt-restored = Tämä kierros oli kesken varmuuskopiota otettaessa, ja se on voitu sen jälkeen pelata ja maksaa.

read-repeated = lukema { $number } tuli toistamiseen
card-read-again = jo nostettu kortti luettiin uudelleen
reads-skipped = lukijan numerointi hyppäsi numerosta { $last } numeroon { $next }
service-restarted = palvelu käynnistyi uudelleen
