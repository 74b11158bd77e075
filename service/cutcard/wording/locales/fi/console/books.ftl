### Finnish, translated by a language model. en/console/books.ftl says where each message is used.

books-title = Kirjanpito
books-operator = Operaattori
books-first-day = Ensimmäinen päivä
books-last-day = Viimeinen päivä
books-none = Noille päiville ei ole kirjauksia.
books-method = Vaihto ei sisällä mitätöityjä panoksia. Ratkaisu kirjataan sille päivälle, jona se tehdään, eikä suljettu päivä enää muutu.
books-latest = Vain viimeisimmät päivät näytetään. Komento ”cutcard audit report --by gaming-day” lukee kaikki.

books-day = Pelipäivä
books-starts = Alkaa
books-state = Tila
books-closed = Suljettu
books-open = Avoin
books-rounds = Kierrokset
books-turnover = Vaihto
books-paid = Maksettu
books-house = Talo
books-voided = Mitätöity
books-by-rulings = Ratkaisuilla
