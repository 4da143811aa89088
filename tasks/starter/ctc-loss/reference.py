import numpy as np


def _arrivals(emit, states):
    """Log probability of reaching each state at each frame, before that frame's emission."""
    can_skip = states[2:] != states[:-2]
    arrive = np.full(emit.shape, -np.inf)
    arrive[0, :2] = 0.0
    for t in range(1, len(emit)):
        previous = arrive[t - 1] + emit[t - 1]
        arrive[t] = previous
        arrive[t, 1:] = np.logaddexp(arrive[t, 1:], previous[:-1])
        arrive[t, 2:] = np.logaddexp(arrive[t, 2:], np.where(can_skip, previous[:-2], -np.inf))
    return arrive


def ctc_loss(logits, target, blank):
    log_probs = logits - np.logaddexp.reduce(logits, axis=1, keepdims=True)
    states = np.full(2 * len(target) + 1, blank)
    states[1::2] = target
    emit = log_probs[:, states]
    alpha = _arrivals(emit, states) + emit
    total = np.logaddexp.reduce(alpha[-1, -2:])
    if total == -np.inf:
        return np.inf, np.zeros_like(logits)
    beta = _arrivals(emit[::-1, ::-1], states[::-1])[::-1, ::-1]
    occupancy = np.exp(alpha + beta - total)
    grad = np.exp(log_probs)
    for state, label in enumerate(states):
        grad[:, label] -= occupancy[:, state]
    return float(-total), grad
