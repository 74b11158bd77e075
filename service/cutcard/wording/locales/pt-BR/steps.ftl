### Brazilian Portuguese, translated by a language model. en/steps.ftl says where each message is used.

with-detail = { $what }: { $detail }
who-seat = { $hand ->
    [1] O lugar { $seat }
   *[other] A mão { $hand } do lugar { $seat }
}
who-dealer = O crupiê
who-player = { $player }
hole-card = a carta fechada
no-cards = sem cartas
hand-blackjack = blackjack
hand-bust = estourou
hand-charlie = Charlie
hand-free-stake = aposta grátis
step-about-seat = lugar { $seat }: { $what }
step-assumed = A ação foi presumida e por isso não foi verificada.
step-by-dealer = O registro foi feito pelo crupiê.

step-opened = Abrem-se as apostas da rodada { $round }, com crupiê { $dealer } e sapata { $shoe }.
step-withdrawn = A rodada { $round } não tem apostas e é cancelada.
step-seat = { $what }.
step-seat-because = { $what } ({ $cause }).
seat-is = O lugar { $seat } { $state ->
    [ready] está pronto
    [taken] está ocupado
   *[freed] é liberado
}
seat-cause = { $code ->
    [left] o jogador saiu
    [leaving] o jogador sai quando a rodada terminar
    [idle] muito tempo sem apostar
    [closed] a mesa fechou
    [refused] a carteira recusou o jogador
    [ruling] por um supervisor
   *[other] { $code }
}
step-wager = Lugar { $seat }: { $stake }, { $state }.
stake-by = { $stake }, jogador { $player }
stake-behind = { $stake } por trás do lugar
wager-state = { $state ->
    [pending] aguardando a carteira
    [confirmed] valor confirmado
    [failed] falhou
   *[refunded] valor devolvido
}
step-betting-closed = As apostas se encerram. { $count ->
    [1] Joga o lugar { $seats }
   *[other] Jogam os lugares { $seats }
}.
step-refused = Pedido recusado: { $what }.
command-by = { $command } (jogador { $player })
command = { $code ->
    [take_seat] ocupar um lugar
    [leave_seat] deixar um lugar
    [place_bet] apostar
    [cancel_bet] cancelar uma aposta
    [ready] declarar-se pronto
    [answer_offer] responder a uma oferta
    [decide] decidir
    [decide_ahead] decidir antecipadamente
    [tip] dar gorjeta
    [act] ação do crupiê
    [change_shoe] trocar a sapata
    [sign_in] assumir a mesa
    [sign_out] deixar a mesa
    [rule] deliberar
   *[other] comando
}

step-gets = { $who } recebe { $card }.
step-gets-and-has = { $who } recebe { $card }: { $hand }.
step-hole-card = O crupiê recebe a carta fechada.
step-keyed = Um supervisor a digitou.
step-it-was = Era { $card }.
step-never-turned = Era { $card }, e nunca foi virada.
step-set-aside = Uma carta { $fate ->
    [burn] é queimada
    [strike] é descartada do registro
    [hold] é guardada virada para baixo
    [queue] fica em espera
   *[other] é posta de lado
}: { $cause }.
cause = { $code ->
    [opening_burn] é a queima habitual na troca de sapata ou de crupiê
    [halted] a mesa está interrompida
    [not_needed] ela não é necessária
    [ruling] por deliberação de um supervisor
    [early_draw] ela foi tirada fora de hora
    [missed_peek] ela foi tirada antes da conferência
    [overdraw] a mão do crupiê já estava completa
    [impossible_card] a sapata não tem mais essa carta
    [returned_card] ela já tinha saído desta sapata
    [foreign_card] ela é de outro conjunto
    [misread] o leitor não conseguiu lê-la
   *[other] { $code }
}
step-offered = Abrem-se as ofertas ({ $offers }).
step-answered = { $who } { $offer ->
    [insurance] faz o seguro
    [even_money] aceita o pagamento 1:1
    [surrender] desiste
   *[decline] recusa
}.
step-offers-closed = As ofertas se encerram.
step-answer-taken-back = O crupiê desfaz a resposta do lugar { $seat }: { $offer }.
step-peeked = O crupiê confere: não tem blackjack.
step-peeked-blackjack = O crupiê confere: blackjack.
step-asked = { $who } decide, com { $total }: { $choices }.
step-decided = { $who } { $does }.
step-timed-out = { $who } não decide a tempo, e por isso { $does }.
does = { $choice ->
    [hit] sorteia uma carta
    [double] dobra
    [split] divide
    [surrender] desiste
   *[stand] fica
}
step-revealed = O crupiê vira { $card }: { $hand }.
step-ended = A rodada termina. Mão do crupiê: { $hand }.
step-void = A rodada é anulada: todas as apostas são devolvidas.
step-overdue = Atraso: há { $seconds } s a mesa aguarda { $due ->
    [card] uma carta
    [burn] uma carta para queimar
    [peek] a conferência
    [reveal] a revelação
    [end] o fim da rodada
   *[other] o crupiê
}.

step-all-asked = É a vez de os jogadores decidirem.
step-common-card = A carta comum é { $card }.
step-common-cards = cartas comuns { $cards }
step-paths = As mãos agora são: { $paths }.
step-path = { $hands }, { $players ->
    [1] 1 jogador
   *[other] { $players } jogadores
}
step-ahead = { $who } decide antecipadamente: { $choice }.
step-ahead-dropped = O lugar { $seat } não tem mais uma decisão antecipada.
step-round-decided = O resultado está definido, e os pagamentos vêm a seguir.
step-position-settled = { $who } termina com { $hands } e resultado líquido de { $net }.
step-position-amended = { $who } tem resultado líquido de { $now } em vez de { $was }.
step-tip = { $who } dá a { $dealer } uma gorjeta de { $amount }, { $state }.

step-irregularity = Irregularidade.
step-irregularity-by = Irregularidade, com crupiê { $dealer }.
step-halted = A mesa é interrompida.
step-halt-extended = A interrupção agora tem estas causas:
step-rules = { $supervisor } decide { $ruling } ({ $reason }).
step-proposes = { $supervisor } propõe { $ruling } ({ $reason }).
step-approved-by = { $supervisor } aprova.
ruling = { $code ->
    [halt] interromper a mesa
    [resume] retomar o jogo
    [key_card] digitar uma carta
    [correct_card] corrigir uma carta
    [insert_card] inserir uma carta
    [strike_card] descartar uma carta
    [void_seat] anular as apostas de um lugar
    [void_round] anular a rodada
    [void_settled] anular apostas já liquidadas
    [adjust] ajustar um pagamento
    [adjust_hand] ajustar o que uma mão paga
    [pause] pausar a mesa
    [close] fechar a mesa
    [open] abrir a mesa
    [approve] aprovar uma proposta
    [reject] rejeitar uma proposta
    [withdraw] retirar uma proposta
    [resolve_transfer] resolver uma transferência pendente
    [free_seat] liberar um lugar
   *[other] intervir
}
step-answers-proposal = { $supervisor } responde a uma proposta ({ $reason }).
step-proposal-ends = Uma proposta termina.
step-mended = As cartas foram corrigidas. Crupiê: { $dealer }; { $seats }.
step-amended = { $what }.
round-is-amended = A rodada { $round } é retificada
step-nets = o lugar { $seat } tem resultado líquido de { $now } em vez de { $was }

step-status-later = A mesa está { $status } e ficará { $later } quando a rodada terminar.
step-dealer-in = { $dealer } assume a mesa.
step-dealer-out = { $dealer } deixa a mesa.
step-shoe-loaded = A sapata { $shoe } entra em uso, com { $decks ->
    [1] um baralho
   *[other] { $decks } baralhos
}.
step-shuffler-loaded = A sapata { $shoe } entra em uso, com { $decks ->
    [1] um baralho
   *[other] { $decks } baralhos
} em um embaralhador contínuo.
step-shoe-retired = A sapata { $shoe } é retirada. Cartas dadas: { $dealt }; queimadas: { $burned }; restantes: { $left }.
step-cut-card = A carta de corte saiu, { $source ->
    [reader] segundo o leitor
    [dealer] segundo o crupiê
   *[count] pela contagem das cartas
}.
step-cut-card-taken-back = O crupiê desfaz o aviso da carta de corte.
step-started = O cutcard { $version } inicia a mesa.
step-started-on = O cutcard { $version } inicia a mesa no nó { $node }.
step-restored = Ela foi restaurada de um backup, com a série { $lineage }.
step-software = O hash do código é { $code }, e o da configuração é { $config }.
step-config-reloaded = A configuração é recarregada, e seu hash agora é { $config }.
step-clock-jumped = O relógio dá um salto, a partir de { $time }. Os horários anteriores ou os posteriores estão errados.
step-reader = O leitor informa { $what }.
reader-note = { $code ->
    [misread] uma carta que não conseguiu ler
    [cut_card] a carta de corte
    [alarm] um alarme
    [status] o seu estado
    [gap] uma perda de contato
    [noise] ruído na linha
    [repeat] uma repetição
   *[other] { $code }
}

step-transfer = Para a carteira: { $transfer }.
step-transfer-now = A transferência agora está { $state }: { $transfer }.
transfer-state = { $state ->
    [owed] a caminho da carteira
    [taken] aceita pela carteira
    [parked] sem pagamento, pendente para um supervisor
    [settled_outside] acertada por outros meios
   *[other] em situação desconhecida
}
step-short = A diferença é de { $amount }.
step-parked = Pendente para um supervisor: { $transfer }.
