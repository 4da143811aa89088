import numpy as np


def viterbi(emissions, transitions, start, end, max_run):
    steps, labels = emissions.shape
    # ahead[t, s, r]: the best score after step t, when label s has just occurred r times in a row.
    ahead = np.full((steps, labels, max_run.max() + 2), -np.inf)
    runs = np.arange(ahead.shape[2])
    allowed = runs <= max_run[:, None]
    ahead[-1] = np.where(allowed, end[:, None], -np.inf)
    switches = np.where(np.eye(labels, dtype=bool), -np.inf, transitions)
    for t in range(steps - 2, -1, -1):
        onward = emissions[t + 1][:, None] + ahead[t + 1]
        switch = (switches + onward[:, 1]).max(axis=1)
        stay = np.diag(transitions)[:, None] + onward[:, 1:]
        ahead[t, :, :-1] = np.where(allowed[:, :-1], np.maximum(switch[:, None], stay), -np.inf)

    score = (start + emissions[0] + ahead[0, :, 1]).max()
    if score == -np.inf:
        return -np.inf, []
    # Choosing from the front is what makes the path lexicographically smallest.
    path, entry, run_if_chosen = [], start, np.ones(labels, dtype=int)
    for t in range(steps):
        totals = entry + emissions[t] + ahead[t, np.arange(labels), run_if_chosen]
        label = int(np.argmax(totals))
        path.append(label)
        entry = transitions[label]
        run_if_chosen = np.where(np.arange(labels) == label, run_if_chosen + 1, 1)
    return float(score), path
