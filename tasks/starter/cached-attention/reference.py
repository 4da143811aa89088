import numpy as np


def _rotate(x, positions):
    half = x.shape[-1] // 2
    angles = positions[:, None] * 10000.0 ** (-np.arange(half) / half)
    a, b = x[..., :half], x[..., half:]
    return np.concatenate([a * np.cos(angles) - b * np.sin(angles), a * np.sin(angles) + b * np.cos(angles)], axis=-1)


def cached_attention(q, k, v, k_cache, v_cache, key_mask, window):
    past, new = k_cache.shape[2], q.shape[2]
    positions = past + np.arange(new)
    keys = np.concatenate([k_cache, _rotate(k, positions)], axis=2)
    values = np.concatenate([v_cache, v], axis=2)

    distance = positions[:, None] - np.arange(past + new)
    visible = (distance >= 0) & key_mask[:, None, None, :]
    if window is not None:
        visible &= distance < window

    shared = np.arange(q.shape[1]) // (q.shape[1] // k.shape[1])
    scores = _rotate(q, positions) @ keys[:, shared].swapaxes(2, 3) / np.sqrt(q.shape[3])
    scores = np.where(visible, scores, -np.inf)
    peak = scores.max(axis=-1, keepdims=True)
    weights = np.exp(scores - np.where(np.isfinite(peak), peak, 0.0))
    total = weights.sum(axis=-1, keepdims=True)
    return weights / np.where(total > 0, total, 1.0) @ values[:, shared], keys, values
