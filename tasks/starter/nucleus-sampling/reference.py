import numpy as np


def sample_tokens(logits, history, uniforms, penalty, temperature, top_k, top_p):
    probs = np.zeros_like(logits)
    for row, scores in enumerate(logits.copy()):
        for token in set(history[row]):
            scores[token] *= 1 / penalty if scores[token] > 0 else penalty
        ranking = np.argsort(-scores, kind="stable")
        if temperature == 0:
            probs[row, ranking[0]] = 1.0
            continue
        ranking = ranking[: top_k or None]
        kept = np.exp((scores[ranking] - scores.max()) / temperature)
        kept /= kept.sum()
        if top_p < 1:
            kept = kept[: np.searchsorted(np.cumsum(kept), top_p, side="left") + 1]
        probs[row, ranking[: len(kept)]] = kept / kept.sum()
    return probs, np.argmax(np.cumsum(probs, axis=1) > uniforms[:, None], axis=1)
