### Brazilian Portuguese, translated by a language model. en/crowd.ftl says where each message is used.

rules-bet-behind = Você pode apostar por trás de um lugar que não seja o seu. O jogador desse lugar toma todas as decisões, e você escolhe, ao apostar, se acompanha as dobras e divisões. O seguro e o pagamento 1:1 são decididos por você. A sua aposta é devolvida se o lugar não jogar.
rules-common-hand = Todos recebem as mesmas cartas e decidem por conta própria, ao mesmo tempo. Depois é dada uma carta, que vai para todos os que precisam dela.
refund-seat-empty = o lugar não tinha aposta
refund-player-voided = um supervisor tirou o jogador da rodada

do-deal-common = Dê uma carta comum.
do-wait-for-step = Aguarde as decisões dos jogadores.
do-wait-for-payouts = Aguarde: os jogadores estão sendo pagos.
give-held-common = A carta que você guardou é a próxima carta comum.

awaited-common-card = uma carta comum
awaited-common-decision = as decisões dos jogadores
awaited-payouts = o registro dos pagamentos

table-has-backlog = a mesa ainda está registrando as apostas ou os pagamentos dos jogadores
table-has-no-seats = esta mesa joga com uma mão comum e não tem lugares
table-is-full = a rodada atingiu o limite de { $most } jogadores
no-bets-behind = esta mesa não aceita apostas por trás
behind-own-seat = o lugar { $seat } é do próprio jogador, que não pode apostar por trás dele
has-bet-behind = o jogador apostou por trás do lugar { $seat } e não pode ocupá-lo nesta rodada
no-side-bets-behind = uma aposta por trás não tem apostas paralelas
behind-is-full = as apostas por trás do lugar { $seat } passariam do limite total de { $most }
side-bet-is-full = as apostas em { $title } passariam do limite total de { $most }
round-could-pay-too-much = com esta aposta a rodada poderia pagar mais do que o limite de { $most }
player-has-no-bet = o jogador não tem aposta nesta rodada
no-offer-to-player = não há oferta aberta para o jogador
not-offered-to-player = a oferta para o jogador é de { $offered }, e não de { $given }
nothing-to-decide = o jogador não tem mais nada a decidir nesta etapa
illegal-common-choice = o jogador não pode { $choice } com { $total }: { $why }
no-first-decision = o lugar { $seat } não tem uma primeira decisão pela frente
engine-lacks-positions = o motor que joga esta rodada só conhece lugares inteiros, cada um na sua vez
a-tip = uma gorjeta
no-tips = esta mesa não aceita gorjetas em { $currency }
too-many-tips = a mesa atingiu o limite de { $most } gorjetas aguardando a carteira

effect-players-out = { $players ->
    [1] { $first } sai da rodada.
   *[other] { $players } jogadores saem da rodada.
}
effect-crowd-refund = Os jogadores sem lugar recebem de volta { $amount } no total.
effect-common-becomes = Cartas comuns: de { $was } para { $now }.
effect-player-amended = { $player }, { $wager }: o retorno é de { $now } em vez de { $was }.
effect-crowd-amended = Em { $wagers ->
    [1] uma aposta de um jogador
   *[other] { $wagers } apostas de jogadores
} sem lugar, o retorno é de { $now } em vez de { $was }.
effect-some-cannot-be-paid = { $wagers ->
    [1] Uma delas não pode ser paga
   *[other] { $wagers } delas não podem ser pagas
} pela carteira, porque a conta foi apagada.
players-decided = { $others ->
    [0] decisões posteriores de { $players } se basearam nas cartas como estavam: anule as apostas desses jogadores ou a rodada, ou siga o jogo e ajuste o resultado
   *[other] decisões posteriores de { $players } e de mais { $others } se basearam nas cartas como estavam: anule as apostas desses jogadores ou a rodada, ou siga o jogo e ajuste o resultado
}
nobody-has-stake = ninguém citado na deliberação tem aposta na rodada aberta
nobody-had-stake = ninguém citado na deliberação tinha aposta na rodada { $round }
name-seat-and-hand = informe o lugar e a mão, contada a partir de 1
bad-percent = uma mão pode pagar de 0 a { $most }% de cada aposta, e não { $given }%
hand-needs-no-change = nenhuma aposta nessa mão pagaria um valor diferente
