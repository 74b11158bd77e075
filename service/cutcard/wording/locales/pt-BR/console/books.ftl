### Brazilian Portuguese, translated by a language model. en/console/books.ftl says where each message is used.

books-title = Contabilidade
books-operator = Operador
books-first-day = Primeiro dia
books-last-day = Último dia
books-none = Não há lançamentos nesses dias.
books-method = O volume apostado exclui as apostas anuladas. Uma deliberação é lançada no dia em que é tomada, e um dia fechado nunca muda.
books-latest = Só os dias mais recentes são mostrados. “cutcard audit report --by gaming-day” lê todos.

books-day = Dia de jogo
books-starts = Começa às
books-state = Situação
books-closed = Fechado
books-open = Aberto
books-rounds = Rodadas
books-turnover = Volume apostado
books-paid = Pago
books-house = Casa
books-voided = Anulado
books-by-rulings = Por deliberações
