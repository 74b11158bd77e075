### Brazilian Portuguese, translated by a language model. en/parked.ftl says where each message is used.

parked-held = Está retida porque um backup foi restaurado. Concilie com a carteira primeiro.
parked-session = A carteira não aceita mais a sessão do jogador. O operador precisa renová-la.
parked-player-disabled = A carteira informa que a conta do jogador está desativada.
parked-not-enough = O saldo do jogador não é suficiente.
parked-limit = A carteira informa que o jogador atingiu um limite.
parked-currency = A carteira não aceita esta moeda para o jogador.
parked-duplicate = A carteira já tem outra transferência com o mesmo identificador.
parked-no-stake = A carteira não conhece a aposta a que ela pertence.
parked-setup = A carteira não aceita o nome, o jogo ou a assinatura deste estúdio. Chame o suporte técnico.
parked-not-understood = Não foi possível fazer o pedido em um formato que a carteira entenda. Chame o suporte técnico.
parked-no-account = O jogador não tem conta de carteira aqui, ou seus dados foram apagados.
parked-no-wallet = O operador do jogador saiu do arquivo de configuração.
parked-undoes-outside = Ela estorna um prêmio acertado por outros meios, que a carteira nunca pagou.
parked-other = A carteira a recusou e respondeu “{ $cause }”.
