### Brazilian Portuguese, translated by a language model. en/rulings.ftl says where each message is used.

effect-halt = A mesa é interrompida: os cronômetros param, e as cartas lidas ficam em espera.
effect-stays-halted = A mesa continua interrompida.
effect-halt-ends = A interrupção termina.
effect-resume = O jogo continua: a mesa aguarda { $awaited }.
effect-confirm-felt = O leitor pode ter perdido uma carta: você confirma que as cartas da mesa são as mesmas da tela.
effect-also-answers = Você também resolve esta causa da interrupção: { $cause }
effect-halts-again = A mesa é interrompida de novo em seguida, por uma causa posterior: { $cause }
effect-held = As transferências ficam retidas porque um backup foi restaurado. Concilie com a carteira antes de liberá-las.
effect-moved-before = { $by } já movimentou { $amount } nesta rodada, e isso também conta.
effect-burned = { $card } é queimada.
effect-waiting-burned = { $cards ->
    [1] A carta em espera é queimada.
   *[other] As { $cards } cartas em espera são queimadas.
}
effect-struck = { $card } é descartada: nenhuma carta saiu da sapata.
effect-misread = { $card } é uma falha de leitura: a mesa é interrompida de novo nesse ponto, para você digitar a carta.
effect-waits-again = { $card } continua em espera.
effect-goes = { $card } { $where }.
goes-to-seat = vai para o lugar { $seat }, aberta
goes-to-common = vai para a mão comum, aberta
goes-to-dealer = vai para o crupiê, aberta
goes-face-down = passa a ser a carta fechada, virada para baixo
goes-to-burn = é uma das queimadas no início da sapata
goes-nowhere = não cabe a nenhuma mão, e por isso é queimada ou guardada
goes-where-due = vai para a mão que precisar de carta nesse momento; se nenhuma precisar, é queimada ou guardada
effect-keyed-dealt = A carta digitada vale como { $awaited }.
effect-keyed-queued = A carta digitada entra na fila antes das do leitor e é dada quando você retomar o jogo.
effect-corrected = { $card } é corrigida.
effect-inserted = Uma carta é inserida. { $card } veio em seguida.
effect-not-corrected = A rodada não foi corrigida, e as cartas continuam como estavam. A sapata não podia ter essa carta, pois a última cópia dela está virada para baixo ou foi queimada.
effect-secret-comes-up = As cartas seguintes mudam de posição, e uma que agora é secreta fica aberta. As mãos aparecem quando você confirmar.
effect-seat-becomes = Lugar { $seat }: de { $was } para { $now }.
effect-dealer-becomes = Crupiê: de { $was } para { $now }.
effect-left-over = Cartas que sobram e são queimadas: { $cards }.
effect-next = Em seguida, a mesa aguarda { $awaited }.
effect-seat-out = O lugar { $seat } sai da rodada.
effect-seat-freed = O lugar { $seat } é liberado.
effect-seat-freed-later = O lugar { $seat } joga até o fim pela regra do tempo esgotado e é liberado quando a rodada terminar.
engine-cannot-free-seats = esta mesa está fixada em um motor que não permite liberar um lugar
effect-cannot-be-paid = Lugar { $seat }, { $wager }: os dados do jogador foram apagados, e não é possível pagar pela carteira. As transferências ficarão pendentes, para acerto por outros meios.
effect-round-void = A rodada { $round } é anulada.
effect-no-stakes = Não há apostas na mesa.
effect-refund = O lugar { $seat } recebe de volta { $amount }.
effect-hand-adjusted = { $hand }: cada aposta retorna { $percent }% do valor apostado.
effect-amended = Lugar { $seat }, { $wager }: o retorno é de { $now } em vez de { $was }.
effect-status = A mesa está { $status }.
effect-status-later = A mesa ficará { $status } quando esta rodada terminar.
effect-closing = Os lugares são liberados, o crupiê sai e a sapata é retirada.
effect-settled-outside = A transferência é marcada como acertada por outros meios: { $transfer }.
effect-sent-again = A transferência é enviada de novo à carteira: { $transfer }.

warning-nothing-keyed = Atenção: nenhuma carta foi digitada para a falha de leitura, então a próxima ocupa a posição dela e as seguintes avançam. Verifique se a que deveria ser a carta fechada não fica aberta.
warning-shoe-empty = Atenção: pela contagem não resta carta na sapata, então a mesa é interrompida de novo em seguida. Anule a rodada.
warning-scan-again = Atenção: nenhuma carta foi digitada para a falha de leitura, então o crupiê precisa passá-la de novo no leitor.
warning-replaces-keyed = Atenção: já foi digitada uma carta para esta falha de leitura. A sua a substitui.
warning-also-keyed = Atenção: já foi digitada uma carta, que será dada primeiro. Verifique se esta não é a mesma.
warning-new-hole-card = Atenção: a carta fechada muda. { $card } passa a ser a carta fechada.
warning-no-hole-card = Atenção: a carta fechada muda. Ela vai para outra posição, e o crupiê fica sem carta fechada.

the-seats-card = A carta { $card } do { $place }
the-common-card = A carta { $card } (carta comum { $number })
the-dealers-card = A carta { $card } do crupiê
the-hole-card = A carta fechada
the-held-card = A carta guardada
the-inserted-card = A carta inserida
the-burned-card = A carta queimada { $number }
the-waiting-card = A carta em espera { $number }
the-keyed-card = A carta em espera { $number } (digitada)
option-seat = Lugar { $seat }
option-common-hand = As cartas comuns
option-every-seat = Todos os lugares
option-path = { $players ->
    [1] Caminho { $path }, 1 jogador
   *[other] Caminho { $path }, { $players } jogadores
}
option-hand = { $of }, mão { $hand }
option-own-payout = { $player }, { $wager }: pagou { $paid }
option-payout = Lugar { $seat }, { $wager }: pagou { $paid }

proposal-approved = A proposta { $proposal } é aprovada.
proposal-rejected = A proposta { $proposal } é rejeitada.
proposal-withdrawn = A proposta { $proposal } é retirada.
proposal-cards-differ = A proposta { $proposal } é rejeitada, porque os dois supervisores informaram cartas diferentes.
proposal-lapsed = A proposta { $proposal } perdeu a validade, porque { $why }.
lapsed-restored = um backup foi restaurado
lapsed-halt = a interrupção ou a rodada mudou
lapsed-stakes = as apostas mudaram
lapsed-cards = as cartas mudaram
lapsed-payout = outra deliberação mudou o pagamento
lapsed-transfer = outra deliberação resolveu a transferência

unknown-ruling = a deliberação deve ser uma destas: { $valid }
ruling-needs-reason = uma deliberação precisa de um motivo, com até { $most } caracteres
no-such-proposal = a proposta { $proposal } não está aguardando aprovação
own-proposal = uma proposta precisa de um segundo supervisor: o autor não pode aprová-la
approval-needs-card = a proposta não mostra a carta: informe a carta que você vê
only-author-withdraws = só o autor pode retirar uma proposta: em vez disso, rejeite-a
author-withdraws = esta proposta é sua: em vez disso, retire-a
too-many-proposals = há { $most } propostas aguardando, que é o limite: primeiro aprove, rejeite ou retire uma
proposals-do-not-stand = esta mesa está fixada no motor 1, em que qualquer outra deliberação encerra uma proposta

halt-has-changed = a mesa foi interrompida por outra causa desde que você olhou: olhe de novo
halt-has-ended = essa interrupção terminou desde que você olhou: olhe a mesa de novo
not-the-dealer = esta mesa está com { $dealer }: identifique-se para assumi-la
dealer-takes-over-later = esta mesa está com { $dealer } até o fim da rodada: para assumir agora, chame um supervisor e identifique-se de novo
halt-restored-between-rounds = Um backup foi restaurado. Concilie com a carteira e troque a sapata.
already-halted = a mesa já está interrompida
not-halted = a mesa não está interrompida, e não há o que retomar
halt-first = a mesa não está interrompida: interrompa-a antes de { $to_do }
to-void-seat = anular as apostas de um lugar
to-void-round = anular a rodada
to-correct-card = corrigir uma carta
to-insert-card = inserir uma carta
to-strike-card = descartar uma carta

not-a-card = isso não é uma carta: escreva o valor e depois o naipe, com T para o dez
no-card-due = não é hora de dar carta: a mesa aguarda { $awaited }
queue-full = há { $most } cartas em espera, que é o limite: primeiro retome o jogo ou anule
fates-missing = diga se cada leitura em espera deve ser dada, queimada ou descartada: { $reads }
read-not-queued = a leitura { $read } não está em espera
read-is-queued = a leitura { $read } está em espera: digite uma carta antes dela, ou descarte-a ao retomar o jogo
read-not-in-round = essa não é uma das cartas da rodada aberta
card-face-down = { $card } está virada para baixo: uma carta só é corrigida depois de revelada
card-is-that-card = { $card } já é essa carta
every-copy-dealt = todas as cópias dessa carta já saíram desta sapata
stake-waits-for-wallet = uma aposta aguarda a carteira: tente de novo quando ela responder
hole-card-never-dealt = o crupiê teria virado uma carta fechada que nunca foi dada
seat-decided = uma decisão posterior do lugar { $seat } se baseou nas cartas como estavam: anule as apostas do lugar ou a rodada, ou siga o jogo e ajuste o resultado
void-seat-decided = uma decisão posterior do lugar { $seat } se baseou nas cartas como estavam: anule a rodada, ou siga o jogo e ajuste o resultado

seat-has-no-stake = o lugar { $seat } não tem aposta na rodada aberta
seat-had-no-stake = o lugar { $seat } não tinha aposta na rodada { $round }
round-still-open = a rodada { $round } ainda está aberta: interrompa a mesa para anulá-la ou corrigi-la
no-settled-round = esta mesa não tem a rodada encerrada { $given }
no-such-wager = a rodada { $round } não tem a aposta { $given }
already-voided = essas apostas já foram anuladas
bad-payout = um pagamento vai de 0 a { $most }, e não { $given }
wager-was-voided = esta aposta ({ $wager }) foi anulada e não tem pagamento a ajustar
wager-already-pays = esta aposta ({ $wager }) já paga { $amount }

table-is-retiring = a mesa saiu do arquivo de configuração, e por isso fecha e continua fechada
status-already = a mesa já está { $status }
status-already-ruled = já foi decidido que a mesa ficará { $status }
