### Brazilian Portuguese, translated by a language model. en/dealer.ftl says where each message is used.

do-nothing-paused = A mesa está pausada.
do-nothing-closed = A mesa está fechada.
do-sign-in = Identifique-se para dar as cartas.
do-load-shoe = Coloque uma nova sapata.
do-burn = { $cards ->
    [1] Queime uma carta.
   *[other] Queime { $cards } cartas.
}
do-wait-for-bets = As apostas estão abertas.
do-take-bets = Receba as apostas e depois encerre-as.
do-wait-for-wallet = Aguarde: uma aposta está sendo confirmada.
do-deal = Dê uma carta ao { $to }.
do-deal-up-card = Dê a carta aberta do crupiê.
do-deal-hole-card = Dê a carta fechada, virada para baixo.
do-offer = Ofereça { $offers } e aguarde as respostas.
do-peek = Confira se há blackjack.
free-choice = { $choice } grátis
do-wait-for-decision = Aguarde o { $by }, com { $total }: { $choices }.
do-reveal = Vire a carta fechada.
do-draw = Tire uma carta: o crupiê tem { $total }.
do-end = O crupiê tem { $total }. Encerre a rodada.
do-end-blackjack = O crupiê tem blackjack. Encerre a rodada.
do-end-22 = O crupiê tem 22, que empata. Encerre a rodada.
do-end-bust = O crupiê estourou com { $points }. Encerre a rodada.
do-wait-for-supervisor = Pare de dar cartas e aguarde o supervisor.

burn-dealer-bust = Queime essa carta: o crupiê estourou.
burn-dealer-stands = Queime essa carta: o crupiê fica com { $total }.
burn-no-live-hand = Queime essa carta: não resta nenhuma mão em jogo.
burn-stray = Queime essa carta: não era hora de tirar carta.
burn-second-stray = Queime essa carta: é a segunda tirada fora de hora.
hold-card = Guarde essa carta virada para baixo: ela é a próxima a ser dada.
give-held-card = { $seat ->
    [0] Dê a carta guardada ao crupiê.
   *[other] Dê a carta guardada ao lugar { $seat }.
}
burn-held-card = Queime a carta guardada: ela não é necessária.
leave-hole-card = Não mexa na carta fechada: não é hora de conferir.
no-card-face-down = Não há carta virada para baixo.
dealer-must-draw = A rodada não acabou: o crupiê tira carta com { $total }.
round-not-over = A rodada não acabou.
not-mended = A rodada não foi corrigida. Verifique a carta e a sapata.
