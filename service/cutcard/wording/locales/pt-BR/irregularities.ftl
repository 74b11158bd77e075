### Brazilian Portuguese, translated by a language model. en/irregularities.ftl says where each message is used.

happened-early_draw = Uma carta foi tirada fora de hora.
remedy-early_draw = É uma carta fora de hora: ela é queimada ou guardada.

happened-missed_peek = Uma carta foi tirada após a distribuição, antes da conferência.
remedy-missed_peek = É uma carta fora de hora: ela é queimada ou guardada. Ainda falta conferir.

happened-wrongful_peek = O crupiê conferiu a carta fechada fora de hora.
remedy-wrongful_peek = O fato é registrado e fica sem resposta.

happened-overdraw = Uma carta foi tirada com a mão do crupiê já completa.
remedy-overdraw = Ela é queimada, e o resultado é mantido.

happened-underdraw = O crupiê tentou encerrar a rodada com uma carta ainda por tirar.
remedy-underdraw = A rodada continua aberta, e o crupiê tira a carta.

happened-early_end = O crupiê tentou encerrar a rodada antes da hora.
remedy-early_end = A rodada continua aberta.

happened-early_reveal = A carta fechada foi virada antes de todos jogarem.
remedy-early_reveal = Retome o jogo com ela aberta e as ofertas encerradas, ou anule a rodada.

happened-wrongful_reveal = O crupiê informou uma revelação sem haver carta fechada.
remedy-wrongful_reveal = O fato é registrado.

happened-impossible_card = Uma carta saiu mais vezes do que existe na sapata.
remedy-impossible_card = A leitura é descartada, e a carta que faltava continua faltando. Verifique a carta e a sapata.

happened-misread = O leitor detectou uma carta e não conseguiu lê-la.
remedy-misread = Digite a carta, ou retome o jogo e passe-a de novo no leitor.
misread-is-keyed = Um supervisor já a digitou: retome o jogo para que ela seja dada.

happened-reader_gap = O leitor ficou sem contato no meio da rodada, e uma carta pode não ter sido lida.
remedy-reader_gap = Retome o jogo quando as cartas da mesa forem as mesmas da tela.

happened-shoe_empty = Falta dar uma carta, mas pela contagem a sapata está vazia.
remedy-shoe_empty = Anule a rodada e troque a sapata.

happened-returned_card = Uma carta dada ou queimada em uma rodada anterior saiu de novo da mesma sapata.
remedy-returned_card = A leitura é descartada, e a carta que faltava continua faltando. Separe a carta e verifique a sapata e o vídeo.

happened-foreign_card = Saiu uma carta que não é do mesmo conjunto da primeira carta da sapata.
remedy-foreign_card = A leitura é descartada, e a carta que faltava continua faltando. Separe a carta e verifique a sapata e o vídeo.

halt-dealer-call = O crupiê chamou o supervisor.
halt-supervisor = Um supervisor interrompeu a mesa.
halt-replay-mismatch = A reprodução do registro deu um resultado diferente do gravado: { $where }
halt-restored = Esta rodada estava aberta quando o backup foi feito e pode ter sido jogada e paga depois.

read-repeated = a leitura { $number } chegou pela segunda vez
card-read-again = uma carta que já saiu foi lida de novo
reads-skipped = a numeração do leitor pulou de { $last } para { $next }
service-restarted = o serviço foi reiniciado
