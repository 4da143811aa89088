import numpy as np


def estimate_advantages(rewards, values, last_values, terminated, truncated, final_values, gamma, lam):
    reached = np.vstack([values[1:], last_values])
    reached = np.where(truncated, final_values, reached)
    reached = np.where(terminated, 0.0, reached)
    raw = rewards + gamma * reached - values
    continues = ~(terminated | truncated)
    for t in reversed(range(len(raw) - 1)):
        raw[t] += gamma * lam * continues[t] * raw[t + 1]
    return (raw - raw.mean()) / (raw.std() + 1e-8), raw + values
