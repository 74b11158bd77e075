### Brazilian Portuguese, translated by a language model. en/console/dealer.ftl says where each message is used.

dealer-choose-table = Escolha a sua mesa
dealer-no-tables = Não há mesas.
dealer-named = Crupiê: { $dealer }
dealer-no-such-table = Não há a mesa “{ $table }” para você aqui.
dealer-choose-another = Escolher outra mesa
dealer-who = Quem dá as cartas?
dealer-name = Nome do crupiê
dealer-round-stays = Uma rodada em jogo termina com o crupiê que a começou.
dealer-change = Trocar crupiê
dealer-take-table = Assumir esta mesa
dealer-takes-over = { $dealer } assume após esta rodada
dealer-signs-out = { $dealer } sai após esta rodada

banner-stop = PARE
banner-halted = Interrompida: { $cause }
banner-wait = Pare de dar cartas e aguarde o supervisor.
banner-slip = Irregularidade · { $slip }
banner-several = Faça nesta ordem
banner-next = A seguir: { $due }
banner-no-reader = Não tire carta
banner-no-reader-why = O leitor está inativo. Chame o supervisor.
banner-done = Feito
banner-overdue = Em atraso
banner-card-held = Há uma carta guardada
banner-slips = { $slips ->
    [1] { $slips } irregularidade
   *[other] { $slips } irregularidades
}

chips = Fichas a recolher e a pagar
chips-of-seat = Fichas do lugar { $seat }
chips-on-hand = { $wager }, mão { $hand }
chips-take = Retire { $amount }
chips-pay = Pague { $amount }
chips-leave = Deixe

act-peek = Conferir
act-reveal = Revelar
act-end = Encerrar
act-cut-card = Carta de corte
act-keep-shoe = Desfazer corte
act-new-shoe = Nova sapata
act-call-supervisor = Chamar supervisor
act-close-betting = Fechar apostas
act-close-offers = Fechar ofertas
act-take-back = Desfazer: { $offer }

new-shoe-title = Trocar a sapata antes da hora?
new-shoe-early = A carta de corte ainda não saiu. Isto retira a sapata e inicia outra, completa.
new-shoe-continuous = Isto reinicia a contagem do embaralhador, com um conjunto completo de cartas.
new-shoe-confirm = Trocar a sapata

entry-hint = Toque em um lugar, ou tecle o número dele, para registrar a aposta.
entry-offers = Ofertas ao lugar { $seat }
entry-currency = Moeda
entry-limits = Limites: { $limits }
entry-take-back = Retirar a aposta
entry-place = Apostar
