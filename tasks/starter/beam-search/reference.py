import numpy as np


def _repeats(tokens, ngram):
    return ngram > 0 and any(tokens[i : i + ngram] == tokens[-ngram:] for i in range(len(tokens) - ngram))


def _best(hypotheses, count):
    return sorted(hypotheses, key=lambda pair: (-pair[1], pair[0]))[:count]


def beam_search(log_probs, bos, eos, width, alpha, min_length, ngram):
    live, finished = [([], 0.0)], []
    for t, table in enumerate(log_probs):
        extensions = []
        for tokens, total in live:
            for token, entry in enumerate(table[tokens[-1] if tokens else bos].tolist()):
                too_short = token == eos and t < min_length
                if entry > -np.inf and not too_short and not _repeats([*tokens, token], ngram):
                    extensions.append(([*tokens, token], total + entry))
        kept = _best(extensions, width)
        finished += [pair for pair in kept if pair[0][-1] == eos]
        live = [pair for pair in kept if pair[0][-1] != eos]
    scored = [(tokens, total / ((5 + len(tokens)) / 6) ** alpha) for tokens, total in finished + live]
    return _best(scored, width)
