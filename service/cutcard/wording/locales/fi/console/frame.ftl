### Finnish, translated by a language model. en/console/frame.ftl says where each message is used.

language = Kieli

no-answer = palvelu ei vastaa
no-network = tällä päätteellä ei ole verkkoyhteyttä
may-have-acted = { $problem }. Toiminto on silti voinut toteutua: katso pöytää, ennen kuin yrität uudelleen
link-connected = Yhdistetty
link-offline = Ei yhteyttä
link-connecting = Yhdistetään
link-no-node = Mikään solmu ei juuri nyt aja tätä pöytää.
link-not-running = { $count ->
    [one] 1 pöytä ei ole käynnissä
   *[other] { $count } pöytää ei ole käynnissä
}
link-lost = Yhteys katkesi.
link-out-of-date = Näkemäsi tiedot voivat olla vanhentuneita.
link-trying = Yritetään uudelleen…
link-wait = Yhteys on poikki. Odota, että se palaa.

pages = Sivut
page-dealer = Jakaja
page-dealer-about = Pöytä, seuraava tehtävä sekä jokainen poikkeama ja sen korjaus.
page-pit = Valvonta
page-pit-about = Kaikki pöydät reaaliajassa, pysäytetyt ensin, ja kaikki ratkaisut.
page-recall = Historia
page-recall-about = Mikä tahansa kierros kortti kortilta laskelmineen ja todisteineen. Raportit palautuksesta ja poikkeamista.
page-practice = Harjoitus
page-practice-about = Pelaa leikkirahalla, tai toimi jakajana ja saat tiedon jokaisesta poikkeamasta.
home-title = Missä työskentelet?
home-not-open = Tuo sivu ei ole käytettävissäsi tässä palvelussa.
home-no-page = Konsolissa ei ole sivua tämän tunnuksen roolille.
simulated = Simuloitu

sign-in = Kirjaudu
sign-in-token = Lue henkilökorttisi tai kirjoita tunnuksesi
sign-in-note = Tämä pääte ei tallenna tunnustasi. Kirjaudu ulos, kun lähdet.
sign-out = Kirjaudu ulos
sign-out-failed = olet yhä kirjautuneena: palvelu ei vastaa
sign-out-soon = Sinut kirjataan ulos, kun on kulunut { $time }. Jos pääte oli vain käyttämättä, jatka koskettamalla näyttöä.
local-user = Paikallinen käyttäjä
local-no-token = Tunnusta ei tarvita

form-cancel = Peruuta
form-close = Sulje
form-was-badge = Tuo oli henkilökortti. Jos haluat vaihtaa käyttäjää, kirjaudu ensin ulos.
not-an-amount = ”{ $text }” ei ole summa valuutassa { $currency }: kirjoita esimerkiksi { $example }
money = { $amount } { $currency }
amount-range = { $low } – { $high }
hours-and-minutes = { $hours } h { $minutes } min
