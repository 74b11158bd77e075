### Brazilian Portuguese, translated by a language model. en/console/rulings.ftl says where each message is used.

ruling-halt = Interromper
ruling-resume = Retomar
ruling-key-card = Digitar uma carta
ruling-correct-card = Corrigir uma carta
ruling-insert-card = Inserir uma carta
ruling-strike-card = Descartar uma carta
ruling-void-seat = Anular um lugar
ruling-void-round = Anular a rodada
ruling-free-seat = Liberar um lugar
ruling-pause = Pausar
ruling-open = Abrir
ruling-close = Fechar a mesa
ruling-adjust = Ajustar um pagamento
ruling-adjust-hand = Ajustar todos em uma mão
ruling-hand = Mão
ruling-percent = Porcentagem de cada aposta que retorna: 200 para vitória, 100 para empate
ruling-void-settled = Anular rodada encerrada
ruling-approve = Aprovar
ruling-reject = Rejeitar
ruling-withdraw = Retirar

ruling-choose = Escolha…
ruling-rank = Valor
ruling-suit = Naipe
ruling-suit-name = { $suit ->
    [s] espadas
    [h] copas
    [d] ouros
   *[c] paus
}
ruling-wrong-card = A carta que foi lida errado
ruling-next-card = A carta que faltou veio logo antes de
ruling-false-card = A carta que nunca saiu da sapata
ruling-seat = Lugar
ruling-wager = Aposta
ruling-payout = Tudo o que deveria ter retornado, incluindo a aposta
ruling-what-to-void = O que anular
ruling-look = Olhe você mesmo a carta e digite-a.
ruling-all-waiting = Todas as { $count } cartas em espera
ruling-exceptions = Fazer exceções
ruling-as-the-rest = Como as demais
ruling-waiting-card = Carta em espera { $number }, tirada às { $time }
ruling-keyed-card = Carta em espera { $number }, digitada às { $time }
ruling-fate = { $fate ->
    [FATE_DEAL] Dar
    [FATE_BURN] Queimar
   *[other] Descartar: nenhuma carta saiu da sapata
}
ruling-reason = Motivo
ruling-supervisor = Nome do supervisor

ruling-preview = Ver prévia
ruling-confirm = Confirmar
ruling-propose = Propor
ruling-effect = O que isto faz
ruling-moved = Valor movimentado: { $amount }
ruling-needs-second = Um segundo supervisor precisa aprovar.
ruling-effect-changed = A mesa mudou, e o efeito também: leia de novo.
ruling-done = { $ruling }: feito.
ruling-proposed = Proposta feita: um segundo supervisor precisa aprovar.
ruling-sent = Enviada à carteira, que ainda não respondeu.
ruling-proposal-waits = A proposta { $proposal } aguarda um segundo supervisor
