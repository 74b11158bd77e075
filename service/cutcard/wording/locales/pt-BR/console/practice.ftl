### Brazilian Portuguese, translated by a language model. en/console/practice.ftl says where each message is used.

practice-lead = Jogue contra o crupiê simulado, com dinheiro fictício. Ou seja o crupiê: tire você as cartas, e a mesa avisa a cada irregularidade.
practice-no-tables = Nenhuma mesa aqui aceita visitantes. Execute “cutcard demo” para ter algumas.
practice-take-seat = Sentar-se
practice-deal = Ser o crupiê
practice-taken = { $place } (ocupado)
practice-leave = Sair da mesa
practice-away = você se ausentou, e o seu lugar foi liberado

practice-draw = Tirar carta
practice-misread = Falha de leitura
practice-rule-in-pit = Delibere na página de supervisão
practice-leave-to-rule = Saia da mesa, e o supervisor simulado vai deliberar.

practice-your-seat = Seu lugar
practice-money = Dinheiro fictício
practice-stake = Aposta
practice-bet = Apostar { $amount }
practice-behind = Por trás do lugar { $seat }
practice-stake-refused = a carteira recusou a sua aposta: { $reason }
practice-place-bet = Faça a sua aposta
practice-bet-is-in = A sua aposta está feita
practice-choose-chip = Escolha uma ficha e aposte.
practice-take-offer = Aceita uma oferta?
practice-dealer-shows = O crupiê mostra { $total }.
practice-dealer-shows-ace = O crupiê mostra um ás.
practice-your-turn = Sua vez: { $total }
practice-others-decide = Os outros estão decidindo
practice-halted = A mesa está interrompida
practice-halted-detail = Um supervisor está a caminho. A sua aposta está segura.
practice-wait-peek = O crupiê confere
practice-wait-reveal = O crupiê revela
practice-wait-end = Acertando as apostas
practice-wait-shoe = Trocando a sapata
practice-wait-burn = Queimando uma carta
practice-in-play = A sua mão está em jogo.
practice-riding = A sua aposta acompanha o lugar { $seat }.
practice-next-round = Você pode apostar quando a próxima rodada abrir.
practice-last-round = Última rodada: { $net }.
practice-payout = { $wager }: { $outcome }.
practice-payout-line = { $wager }: { $outcome } ({ $line }).
practice-free-won = As apostas grátis ganharam { $amount }.
