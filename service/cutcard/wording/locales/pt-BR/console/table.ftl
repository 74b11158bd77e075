### Brazilian Portuguese, translated by a language model. en/console/table.ftl says where each message is used.

due-not-running = Fora do ar
due-closed = Mesa fechada
due-paused = Mesa pausada
due-sign_in = Falta um crupiê
due-shoe = Troque a sapata
due-burn = Queime uma carta
due-bets = Apostas abertas
due-wallet = Aguarde a carteira
due-card-seat = Carta ao lugar { $seat }
due-card-hand = Carta ao lugar { $seat }, mão { $hand }
due-card-common = Carta aos jogadores
due-card-dealer = Carta ao crupiê
due-card-hole = Carta fechada, para baixo
due-offers = Ofertas abertas
due-peek = Confira
due-decision-seat = Lugar { $seat } decide
due-decision-hand = Lugar { $seat }, mão { $hand } decide
due-decision-common = Ainda sem carta
due-reveal = Revele
due-end = Encerre a rodada
due-ruling = Interrompida
due-payouts = Pagando

card-face-down = carta virada para baixo
card-name = { $suit ->
    [s] { $rank } de espadas
    [h] { $rank } de copas
    [d] { $rank } de ouros
   *[c] { $rank } de paus
}
hand-blackjack = Blackjack
hand-charlie = Charlie
hand-bust = Estourou { $total }
hand-ace = Ás
hand-surrender = Desistiu
hand-soft = { $total } flexível
hand-free = Grátis
hand-free-twice = Grátis ×2
free-choice = { $choice ->
    [split] Dividir grátis
   *[double] Dobrar grátis
}

felt = A mesa
felt-dealer = Crupiê
felt-dealers-hand = Mão do crupiê
felt-seat = Lugar { $seat }
felt-bet-for-seat = Aposta do lugar { $seat }
felt-you = Você
felt-void = Anulado
felt-even = Empate
felt-last-round = Última rodada
felt-last-round-void = Última rodada: anulada
felt-blackjack-pays = Blackjack paga { $wins } para { $stake }
felt-dealer-hits = Crupiê tira carta no 17 flexível
felt-dealer-stands = Crupiê fica no 17 flexível
felt-22-pushes = 22 empata
felt-charlie = Charlie de { $cards } cartas ganha
felt-behind = +{ $players } por trás
felt-common-cards = Cartas comuns
felt-your-hand = Sua mão
felt-players = { $players ->
    [1] { $players } jogador
   *[other] { $players } jogadores
}
felt-deciding = { $players } ainda decidindo
felt-takes-card = recebe a carta
felt-other-hands = { $hands ->
    [1] e mais { $hands } mão
   *[other] e mais { $hands } mãos
}

bar-dealer = Crupiê
bar-nobody = Ninguém
bar-round = Rodada
bar-no-round = Nenhuma
bar-shoe = Sapata
bar-seconds-left = Segundos restantes
shoe-none = Sem sapata
shoe-continuous = Embaralhador contínuo
shoe-drawn = Cartas tiradas: { $drawn } de { $cards }
shoe-cut-card-out = Saiu a carta de corte
shoe-dealt = { $percent }% usada
reader-up = Leitor ativo
reader-down = Leitor inativo
status-coming = { $status } após esta rodada
rules-button = Regras
rules-title = Regras de { $table }
rules-bets = Apostas
