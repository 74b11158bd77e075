### Finnish, translated by a language model. en/parked.ftl says where each message is used.

parked-held = Siirto on pidätetty, koska varmuuskopio on palautettu. Täsmäytä ensin lompakon kanssa.
parked-session = Lompakko ei enää hyväksy pelaajan istuntoa. Operaattorin on uusittava se.
parked-player-disabled = Lompakon mukaan pelaajan tili on suljettu.
parked-not-enough = Pelaajan saldo ei riitä.
parked-limit = Lompakon mukaan pelaajan raja on täyttynyt.
parked-currency = Lompakko ei hyväksy tätä valuuttaa tälle pelaajalle.
parked-duplicate = Lompakossa on jo toinen siirto samalla tunnisteella.
parked-no-stake = Lompakko ei tunne panosta, johon siirto kuuluu.
parked-setup = Lompakko ei hyväksy tämän studion nimeä, peliä tai allekirjoitusta. Ota yhteys ylläpitoon.
parked-not-understood = Pyyntöä ei saatu muotoon, jota lompakko ymmärtää. Ota yhteys ylläpitoon.
parked-no-account = Pelaajalla ei ole täällä lompakkotiliä, tai hänen tietonsa on poistettu.
parked-no-wallet = Pelaajan operaattori on poistettu asetustiedostosta.
parked-undoes-outside = Siirto peruu voiton, joka hoidettiin muulla tavoin, joten lompakko ei ole maksanut sitä.
parked-other = Lompakko hylkäsi siirron ja vastasi ”{ $cause }”.
