### Brazilian Portuguese, translated by a language model. en/rules.ftl says where each message is used.

rules-aim = O jogo usa { $decks ->
    [1] um baralho
   *[other] { $decks } baralhos
}. Chegue mais perto de 21 do que o crupiê, sem ultrapassar.
rules-values = As figuras valem 10. O ás vale 11 (mão flexível), a menos que isso passe de 21; nesse caso, vale 1.
rules-pays = Uma vitória paga 1:1, e totais iguais empatam. O blackjack, 21 nas suas duas primeiras cartas, paga { $odds } e vence qualquer outro 21.
rules-charlie = Uma mão de { $cards } cartas que não estourou ganha 1:1, seja qual for a mão do crupiê, mesmo um blackjack.

rules-stands-on-17 = O crupiê tira carta com 16 ou menos e fica com qualquer 17.
rules-hits-soft-17 = O crupiê tira carta com 16 ou menos e com 17 flexível, e fica com 17 rígido.
rules-22-pushes = Se o crupiê terminar com exatamente 22, todas as mãos ainda em jogo empatam. Uma mão que estourou perde mesmo assim, e um blackjack ganha mesmo assim.
rules-peek-ace-ten = O crupiê recebe uma carta fechada e confere se tem blackjack quando a carta aberta é um ás ou vale dez.
rules-peek-ace = O crupiê recebe uma carta fechada e só confere se tem blackjack quando a carta aberta é um ás.
rules-no-peek = O crupiê recebe uma carta fechada e só olha para ela depois que todos jogaram.
rules-no-hole-card = O crupiê só recebe a segunda carta depois que todos jogaram.
rules-blackjack-takes-all = Um blackjack do crupiê descoberto depois que você jogou leva a sua aposta, com as dobras e divisões.
rules-blackjack-takes-original = Um blackjack do crupiê descoberto depois que você jogou leva só a sua aposta inicial: as dobras e divisões são devolvidas.

rules-double = Você pode dobrar com { $hands }. A mão recebe exatamente mais uma carta.
rules-double-after-split = Você pode dobrar com { $hands }, inclusive depois de dividir. A mão recebe exatamente mais uma carta.
rules-double-not-after-split = Você pode dobrar com { $hands }, mas não depois de dividir. A mão recebe exatamente mais uma carta.
rules-double-on-any = quaisquer duas cartas que somem menos de 21
rules-double-on-9-11 = duas cartas que somem 9, 10 ou 11
rules-double-on-10-11 = duas cartas que somem 10 ou 11

rules-no-split = Não é possível dividir pares.
rules-split = Você pode dividir duas cartas de mesmo valor { $hands ->
    [2] uma vez
   *[other] em até { $hands } mãos
}.
rules-split-both-first = As duas mãos recebem a segunda carta antes de você jogar a primeira mão.
rules-split-one-at-a-time = Cada mão recebe a segunda carta quando chega a sua vez.
rules-split-aces-play = Ases divididos são jogados como as outras mãos divididas.
rules-split-aces-one-card = Ases divididos recebem só uma carta cada.
rules-resplit-aces = Eles podem ser divididos de novo.
rules-no-resplit-aces = Eles não podem ser divididos de novo.
rules-split-21 = Um 21 depois de dividir não é blackjack e paga 1:1.

rules-free-double = Dobrar é grátis com um total rígido de { $least ->
    [9] 9, 10 ou 11
   *[other] 10 ou 11
}.
rules-free-split = Dividir é grátis, a menos que as cartas valham dez.
rules-free-stake = Uma aposta grátis tem o valor da sua aposta. Ela paga 1:1 se a mão ganhar, e você não paga por ela nem a recebe de volta.

rules-no-surrender = Não é possível desistir.
rules-surrender = Você pode desistir na primeira decisão, com as duas primeiras cartas, e receber metade da aposta de volta.
rules-surrender-before-peek = Quando o crupiê confere se tem blackjack, você pode desistir também antes da conferência.
rules-surrender-after-peek = Quando o crupiê confere se tem blackjack, você só pode desistir depois da conferência.
rules-surrender-lost = Se depois o crupiê mostrar um blackjack, nada é devolvido.
rules-surrender-kept = Se depois o crupiê mostrar um blackjack, você continua com essa metade.
rules-insurance = Quando o crupiê mostra um ás, você pode fazer o seguro por metade da sua aposta. Ele paga 2:1 se o crupiê tiver blackjack.
rules-no-insurance = Não há seguro.
rules-even-money = Com blackjack contra um ás, você pode aceitar o pagamento de 1:1, seja qual for a mão do crupiê.

rules-timeout = Se o seu tempo acabar, uma mão de 11 ou menos recebe uma carta, qualquer outra fica, e uma oferta é recusada.
rules-rounding = O pagamento é arredondado para baixo, para a menor unidade da moeda.
rules-void = Se uma rodada for anulada, as suas apostas são devolvidas.
rules-return = Com a estratégia básica, o jogo retorna { $percent }% da aposta inicial no longo prazo.

side-bet-on-first-two = { $title } é uma aposta paralela nas suas duas primeiras cartas.
side-bet-on-first-two-and-up = { $title } é uma aposta paralela nas suas duas primeiras cartas e na carta aberta do crupiê.
side-bet-on-dealer = { $title } é uma aposta paralela na mão final do crupiê, que por isso a joga até o fim.
side-bet-blackjack-pushes = Ela empata se você tiver blackjack.
side-bet-return = Só a melhor combinação é paga. O retorno é de { $percent }% do valor apostado no longo prazo.
side-bet-line = { line-name } paga { $odds }, com { $conditions }
side-bet-and = { $first } e { $second }

condition-ranks = os valores { $ranks }
condition-suit = { $suit ->
    [s] todas as cartas de espadas
    [h] todas as cartas de copas
    [d] todas as cartas de ouros
   *[c] todas as cartas de paus
}
condition-colour = { $colour ->
    [red] todas as cartas vermelhas
   *[black] todas as cartas pretas
}
condition-same-rank = o mesmo valor
condition-same-suit = o mesmo naipe
condition-same-colour = a mesma cor
condition-straight = valores em sequência (o ás é alto ou baixo)
condition-total = um melhor total de { $totals }
condition-bust = um total de 22 ou mais
condition-min-cards = pelo menos { $cards } cartas
condition-dealer-blackjack = um blackjack do crupiê
