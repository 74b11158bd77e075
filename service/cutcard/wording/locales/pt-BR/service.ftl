### Brazilian Portuguese, translated by a language model. en/service.ftl says where each message is used.

try-again = { $why }: tente de novo com o mesmo identificador de pedido
node-stopping = este nó está sendo desligado
node-gone = o nó que executava a mesa saiu do ar
node-unreachable = não há contato com o nó que executa a mesa
operator-changed = o operador de quem fez a chamada foi alterado
store-away = o banco de dados não responde
stream-broke = a conexão caiu
table-not-running = nenhum nó executa a mesa { $table } no momento
table-stopping = a mesa { $table } está sendo desligada neste nó
table-has-stopped = a mesa { $table } foi desligada neste nó
table-waits-for-store = a mesa { $table } aguarda o banco de dados
table-waits-for-agent = a mesa { $table } aguarda o agente do leitor, que não responde
token-cannot-be-checked = não é possível verificar o token enquanto o banco de dados não responde
agent-was-silent = o agente ficou { $seconds } segundos sem responder
agent-connected-again = o agente se conectou de novo
reader-stopping = a mesa está sendo desligada neste nó

call-failed = o serviço falhou nesta chamada: os detalhes estão no log
table-failed = a mesa { $table } falhou nesta entrada e será reiniciada
table-is-damaged = a mesa { $table } está desligada porque seus dados estão danificados: { $damage }
damage-found = os dados estão danificados: { $damage }

token-unknown = o token é desconhecido ou foi revogado
token-revoked = o token foi revogado
token-for-no-operator = este token é de { $operator }, que não é um operador
token-for-no-table = este token não vale para nenhuma mesa do operador { $operator }
token-for-operator = este token vale para os jogadores de { $operator }
token-not-for-table = este token não vale para a mesa { $table }
role-may-not = o perfil { $role } não pode chamar { $call }: os perfis permitidos são { $roles }
role = { $role ->
    [dealer] crupiê
    [agent] agente
   *[other] { $role }
}

no-such-table = não existe a mesa { $table }
table-removed = a mesa foi removida
no-parked-transfer = a mesa { $table } não tem a transferência pendente { $transfer }
engine-lacks-side-bets = esta mesa aceita uma aposta em Perfect Pairs e uma em 21+3, e nenhuma outra aposta paralela
player-has-no-wallet = o jogador não tem carteira: o gateway dele não pertence a nenhum operador
no-wallet-no-balance = este serviço não tem carteira para o jogador e não sabe o saldo
balance-refused = a carteira se recusou a informar o saldo: { $status }
balance-unknown = a carteira não informou o saldo: { $status }
too-many-calls = este cliente passou do limite de { $most } chamadas por segundo (security.calls_per_second)
too-many-waiting = este cliente atingiu o limite de { $most } comandos aguardando na mesa { $table }
text-too-long = o campo { $field } tem { $length } caracteres, e o limite é { $most }
text-not-one-line = o campo { $field } deve ter uma só linha de texto, sem caracteres de controle
field = { $name ->
    [reason] “motivo”
    [player] “jogador”
    [dealer] “crupiê”
    [supervisor] “supervisor”
    [shoe] “sapata”
    [round] “rodada”
    [table] “mesa”
   *[other] { $name }
}

journal-away = o banco de dados do registro não responde: tente de novo
archive-away = o arquivo com os registros { $first } a { $last } da mesa { $table } não responde: tente de novo
journal-lacks-round = nenhuma rodada { $round } terminou neste registro: o identificador tem a forma MESA-SÉRIE-NÚMERO, e uma rodada aberta ou sem apostas não tem o que mostrar
journal-lacks-table = o registro não tem a mesa { $table }
journal-has-other-tables = o registro não tem a mesa { $table }. Mesas: { $tables }
journal-lacks-operator = o registro não tem o operador { $operator }. Operadores: { $operators }
none = nada
search-too-long = o campo { $field } passa do limite de { $most } caracteres
search-own-players = este token vale para os jogadores de { $operator }: escreva no formato { $gateway }:JOGADOR
proof-still-secret = a prova mostraria as cartas queimadas da sapata { $shoe }: peça de novo quando ela for retirada
proof-not-cosigned = a testemunha { $witness } ainda não assinou a rodada: peça de novo em alguns segundos ou veja `cutcard witness status`
no-checkpoint-of-size = o registro não tem ponto de controle assinado de tamanho { $size }
log-is-shorter = o ponto de controle do registro tem tamanho { $size }, que é menor do que { $old }
too-many-rounds = foram encontradas mais rodadas do que o limite de { $most }: escolha um período menor
use-the-command = { $why }: use `cutcard audit` no registro
answer-too-long = a resposta passa do limite de { $most } bytes
round-too-long = a rodada passa do limite de { $most } lançamentos

sign-in-first = entre primeiro
not-a-token = isso não é um token: passe o crachá de novo
service-silent = o serviço não responde
call-not-offered = este serviço não oferece essa chamada
call-failed-with = a chamada falhou com { $status }
too-many-pages = o console atingiu o limite de { $most } páginas abertas
too-many-pages-for-token = este token atingiu o limite de { $most } páginas abertas
too-many-sign-ins = o console atingiu o limite de { $most } sessões
