### Brazilian Portuguese, translated by a language model. en/orders.ftl says where each message is used.

order-held-card = a carta guardada
order-keyed-card = a carta que foi digitada
order-waiting-card = a próxima carta em espera

order-burn = Queime { $card }.
order-hold = Mantenha { $card } virada para baixo: ela é a próxima a ser dada.
order-give-seat = Dê { $card } ao lugar { $seat }.
order-give-hand = Dê { $card } ao lugar { $seat }, mão { $hand }.
order-give-common = Dê { $card } aos jogadores.
order-give-dealer = Dê { $card } ao crupiê.
order-give-hole = Dê { $card } ao crupiê, virada para baixo.

order-keep-unread = Deixe a carta não lida separada, para o supervisor.
order-keep-missed = Se você tirou uma carta que não está na tela, deixe-a separada, para o supervisor.
order-keep-waiting = { $cards ->
    [1] Mantenha a carta em espera virada para baixo.
   *[other] Mantenha as { $cards } cartas em espera viradas para baixo, na ordem em que saíram.
}
order-hand-in = Entregue essa carta ao supervisor: ela não pode ser dada.
order-hand-in-named = Entregue { $card } ao supervisor: ela não pode ser dada.
order-hand-in-unread = Entregue a carta não lida ao supervisor.
order-scan-again = Passe de novo a carta não lida no leitor.
order-lay-out = Disponha as cartas como na tela e queime as que sobrarem.
order-clear-felt = A rodada foi anulada: recolha todas as cartas.
order-settle = Recolha e pague as fichas.
order-many = { $orders ->
    [1] Há uma instrução a cumprir primeiro.
   *[other] Há { $orders } instruções a cumprir primeiro.
}

refund-taken-back = o crupiê desfez o registro
no-answer-to-take-back = o lugar { $seat } não tem resposta que ainda possa ser desfeita
only-dealer-takes-back = só o crupiê pode desfazer uma resposta, e só uma que ele mesmo registrou
shoe-cannot-be-kept = a carta de corte só pode ser desfeita se apenas o crupiê a informou
engine-lacks-act = esta mesa está fixada em um motor que não tem essa ação
