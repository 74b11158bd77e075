### Brazilian Portuguese, translated by a language model. en/refusals.ftl says where each message is used.

unknown-command = o comando deve ser um destes: { $valid }
must-be-one-of = { $field } deve ser um destes: { $valid }
bad-name = { $field } deve ter de 1 a { $most } caracteres imprimíveis
table-not-started = a mesa não foi iniciada
table-is-halted = a mesa está interrompida até a deliberação de um supervisor
table-is-paused = a mesa está pausada
table-is-closed = a mesa está fechada
table-must-be-opened = a mesa está fechada: um supervisor precisa abri-la primeiro
another-round-open = a rodada { $given } não está aberta: a rodada aberta é { $open }
no-round-open = a rodada { $given } não está aberta: a mesa aguarda { $awaited }
not-due = { $what }: a mesa aguarda { $awaited }

no-dealer = não há crupiê na mesa
no-dealer-entry = nesta mesa o crupiê não pode agir por um jogador: dealer_entry está desativado
no-shoe = não há sapata em uso
no-cut-card = um embaralhador contínuo não tem carta de corte
shoe-waits-for-round = a sapata é trocada entre as rodadas, e já há apostas na mesa

no-such-seat = não existe o lugar { $seat }: os lugares vão de 1 a { $last }
seat-taken = o lugar { $seat } está ocupado por outro jogador
seat-empty = o lugar { $seat } está vazio
seat-changed-hands = o lugar acabou de mudar de jogador: registre a aposta de novo
player-blocked = o jogador está bloqueado e não pode apostar
not-your-seat = o lugar { $seat } não é deste jogador
player-has-no-seat = este jogador não tem lugar: ocupe um ou faça uma aposta

betting-closed = as apostas estão encerradas
betting-already-closed = as apostas já estão encerradas
no-bet-yet = não é possível encerrar as apostas antes da primeira
no-bet-to-cancel = o lugar { $seat } não tem aposta para cancelar
wrong-currency = esta mesa aceita { $taken }, e não { $given }
no-side-bets = esta mesa não aceita apostas paralelas em { $currency }
outside-limits = { $what } de { $amount } está fora dos limites: de { $least } a { $most }
a-bet = uma aposta
a-side-bet = uma aposta paralela

no-offers-open = não há ofertas abertas
no-offer-open = não há oferta aberta para o lugar { $seat }
not-offered = a oferta para o lugar { $seat } é de { $offered }, e não de { $given }
no-decision-due = não é hora de decidir
stale-prompt = a solicitação { $prompt } não está aberta: a mesa aguarda { $awaited }
illegal-choice = o lugar { $seat } não pode { $choice } com { $total }: { $why }
stake-not-confirmed = a carteira não confirmou a aposta
split-ace-gets-one-card = um ás dividido recebe só uma carta
double-needs-two-cards = só se dobra com duas cartas
no-double-after-split = nesta mesa não se dobra depois de dividir
doubles-only-on = nesta mesa só se dobra com { $totals }
split-needs-a-pair = para dividir são necessárias duas cartas de mesmo valor
no-split = nesta mesa não se divide
too-many-hands = esta mesa permite até { $most } mãos por lugar
no-resplit-of-aces = nesta mesa os ases só são divididos uma vez
no-surrender = nesta mesa não há desistência
surrender-comes-first = só se desiste na primeira decisão, com as duas primeiras cartas
