### Brazilian Portuguese, translated by a language model. en/console/frame.ftl says where each message is used.

language = Idioma

no-answer = o serviço não responde
no-network = este terminal está sem rede
may-have-acted = { $problem }. Mesmo assim, a ação pode ter sido feita: olhe a mesa antes de tentar de novo
link-connected = Conectado
link-offline = Sem conexão
link-connecting = Conectando
link-no-node = Nenhum nó executa esta mesa no momento.
link-not-running = { $count ->
    [1] 1 mesa fora do ar
   *[other] { $count } mesas fora do ar
}
link-lost = A conexão caiu.
link-out-of-date = O que você vê pode estar desatualizado.
link-trying = Tentando de novo…
link-wait = A conexão caiu. Aguarde até que ela volte.

pages = Páginas
page-dealer = Crupiê
page-dealer-about = A mesa, a próxima coisa a fazer, e cada irregularidade com a sua correção.
page-pit = Supervisão
page-pit-about = Todas as mesas ao vivo, as interrompidas primeiro, com todas as deliberações.
page-recall = Histórico
page-recall-about = Qualquer rodada, carta por carta, com as contas e a prova. Relatórios de retorno e de irregularidades.
page-practice = Treino
page-practice-about = Jogue com dinheiro fictício, ou seja o crupiê e receba um aviso a cada irregularidade.
home-title = Onde você vai trabalhar?
home-not-open = Você não tem acesso a essa página neste serviço.
home-no-page = O console não tem página para o perfil deste token.
simulated = Simulação

sign-in = Entrar
sign-in-token = Passe o crachá ou digite o seu token
sign-in-note = Este terminal não guarda o seu token. Saia ao deixar o terminal.
sign-out = Sair
sign-out-failed = a sua sessão continua aberta: o serviço não responde
sign-out-soon = A sua sessão termina em { $time }. Se o terminal só estava parado, toque na tela para continuar.
local-user = Usuário local
local-no-token = Não precisa de token

form-cancel = Cancelar
form-close = Fechar
form-was-badge = Isso foi um crachá. Para trocar de usuário, saia primeiro.
not-an-amount = “{ $text }” não é um valor em { $currency }: escreva, por exemplo, { $example }
money = { $currency } { $amount }
amount-range = { $low } a { $high }
hours-and-minutes = { $hours } h { $minutes } min
