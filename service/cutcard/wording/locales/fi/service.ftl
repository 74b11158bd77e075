### Finnish, translated by a language model. en/service.ftl says where each message is used.

try-again = { $why }: yritä uudelleen samalla pyyntötunnisteella
node-stopping = tämä solmu on sammumassa
node-gone = pöytää ajanut solmu on poistunut
node-unreachable = pöytää ajavaan solmuun ei saada yhteyttä
operator-changed = kutsujan operaattoria on muutettu
store-away = tietokanta ei vastaa
stream-broke = yhteys katkesi
table-not-running = mikään solmu ei juuri nyt aja pöytää { $table }
table-stopping = pöytä { $table } on sammumassa tässä solmussa
table-has-stopped = pöytä { $table } on sammunut tässä solmussa
table-waits-for-store = pöytä { $table } odottaa tietokantaa
table-waits-for-agent = pöytä { $table } odottaa lukijansa agenttia, joka ei vastaa
token-cannot-be-checked = tunnusta ei voi tarkistaa, kun tietokanta ei vastaa
agent-was-silent = agentista ei kuulunut { $seconds } sekuntiin
agent-connected-again = agentti on yhdistänyt uudelleen
reader-stopping = pöytä on sammumassa tässä solmussa

call-failed = palvelussa tapahtui virhe: tiedot ovat sen virhelokissa
table-failed = pöydässä { $table } tapahtui virhe, ja se käynnistyy uudelleen
table-is-damaged = pöytä { $table } on sammutettu, koska sen tiedot ovat vioittuneet: { $damage }
damage-found = tiedot ovat vioittuneet: { $damage }

token-unknown = tunnus on tuntematon tai mitätöity
token-revoked = tunnus on mitätöity
token-for-no-operator = tunnus kuuluu operaattorille { $operator }, jota ei ole
token-for-no-table = tunnus ei käy mihinkään operaattorin { $operator } pöytään
token-for-operator = tunnus käy vain operaattorin { $operator } pelaajiin
token-not-for-table = tunnus ei käy pöytään { $table }
role-may-not = rooli { $role } ei saa tehdä kutsua { $call }: sallitut roolit ovat { $roles }
role = { $role ->
    [gateway] yhdyskäytävä
    [dealer] jakaja
    [supervisor] valvoja
    [auditor] tarkastaja
    [agent] agentti
   *[other] { $role }
}

no-such-table = pöytää { $table } ei ole
table-removed = pöytä on poistettu
no-parked-transfer = pöydällä { $table } ei ole selvitettävää siirtoa { $transfer }
engine-lacks-side-bets = tämä pöytä ottaa yhden Perfect Pairs -panoksen ja yhden 21+3-panoksen eikä muita sivupanoksia
player-has-no-wallet = pelaajalla ei ole lompakkoa: hänen yhdyskäytävänsä ei kuulu millekään operaattorille
no-wallet-no-balance = palvelulla ei ole pelaajalle lompakkoa, joten se ei tiedä saldoa
balance-refused = lompakko kieltäytyi kertomasta saldoa: { $status }
balance-unknown = lompakko ei kertonut saldoa: { $status }
too-many-calls = kutsuja ylittää rajansa, joka on { $most } kutsua sekunnissa (security.calls_per_second)
too-many-waiting = kutsujalla on jo enimmäismäärä komentoja ({ $most }) jonossa pöydässä { $table }
text-too-long = kentässä { $field } on { $length } merkkiä, ja yläraja on { $most }
text-not-one-line = kentän { $field } on oltava yksi tekstirivi ilman ohjausmerkkejä
field = { $name ->
    [reason] ”perustelu”
    [player] ”pelaaja”
    [dealer] ”jakaja”
    [supervisor] ”valvoja”
    [shoe] ”kenkä”
    [round] ”kierros”
    [table] ”pöytä”
   *[other] { $name }
}

journal-away = lokin tietokanta ei vastaa: yritä uudelleen
archive-away = arkisto ei vastaa, ja pöydän { $table } tietueet { $first }–{ $last } ovat siellä: yritä uudelleen
journal-lacks-round = lokissa ei ole päättynyttä kierrosta { $round }: tunniste on muotoa PÖYTÄ-SARJA-NUMERO, eikä keskeneräisestä tai panoksettomasta kierroksesta ole näytettävää
journal-lacks-table = lokissa ei ole pöytää { $table }
journal-has-other-tables = lokissa ei ole pöytää { $table }. Pöydät: { $tables }
journal-lacks-operator = lokissa ei ole operaattoria { $operator }. Operaattorit: { $operators }
none = ei mitään
search-too-long = kenttä { $field } on liian pitkä: yläraja on { $most } merkkiä
search-own-players = tunnus käy vain operaattorin { $operator } pelaajiin: kirjoita pelaaja muodossa { $gateway }:PELAAJA
proof-still-secret = todiste paljastaisi kengän { $shoe } poltetut kortit: pyydä uudelleen, kun kenkä on poistettu käytöstä
proof-not-cosigned = todistaja { $witness } ei ole vielä allekirjoittanut kierrosta: pyydä uudelleen hetken kuluttua tai katso `cutcard witness status`
no-checkpoint-of-size = lokissa ei ole allekirjoitettua tarkistuspistettä, jonka koko on { $size }
log-is-shorter = lokin tarkistuspisteen koko on { $size }, mikä on vähemmän kuin { $old }
too-many-rounds = kierroksia löytyi yli enimmäismäärän ({ $most }): valitse lyhyempi aikaväli
use-the-command = { $why }: lue lokia komennolla `cutcard audit`
answer-too-long = vastaus ylittää { $most } tavun rajan
round-too-long = kierros ylittää { $most } tietueen rajan

sign-in-first = kirjaudu ensin sisään
not-a-token = tuo ei ole tunnus: lue henkilökorttisi uudelleen
service-silent = palvelu ei vastaa
call-not-offered = tämä palvelu ei tarjoa tuota kutsua
call-failed-with = kutsu epäonnistui: { $status }
too-many-pages = konsolissa on jo auki enimmäismäärä sivuja ({ $most })
too-many-pages-for-token = tällä tunnuksella on jo auki enimmäismäärä sivuja ({ $most })
too-many-sign-ins = konsolissa on jo enimmäismäärä kirjautumisia ({ $most })
