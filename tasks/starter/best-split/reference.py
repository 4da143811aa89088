import numpy as np


def best_split(x, grad, hess, l1, l2, min_child_weight):
    def quality(sums):
        return np.maximum(np.abs(sums[..., 0]) - l1, 0) ** 2 / (sums[..., 1] + l2)

    rows = np.column_stack([grad, hess])
    whole = rows.sum(axis=0)
    candidates = []
    for feature, column in enumerate(x.T):
        missing = np.isnan(column)
        order = np.argsort(column)[: np.sum(~missing)]
        values, running = column[order], np.cumsum(rows[order], axis=0)
        cuts = np.flatnonzero(values[:-1] < values[1:])
        midpoints = (values[cuts] + values[cuts + 1]) / 2
        options = [(midpoints, True, running[cuts] + rows[missing].sum(axis=0)), (midpoints, False, running[cuts])]
        if missing.any() and not missing.all():
            options.append((np.array([np.inf]), False, running[-1:]))
        for thresholds, missing_left, left in options:
            right = whole - left
            gains = (quality(left) + quality(right) - quality(whole)) / 2
            valid = (np.minimum(left[:, 1], right[:, 1]) >= min_child_weight) & (gains > 1e-9)
            pairs = zip(thresholds[valid].tolist(), gains[valid].tolist(), strict=True)
            candidates += [(feature, threshold, missing_left, gain) for threshold, gain in pairs]
    highest = max((candidate[3] for candidate in candidates), default=0.0)
    tied = [candidate for candidate in candidates if candidate[3] >= highest - 1e-9]
    return min(tied, key=lambda split: (split[0], split[1], not split[2]), default=None)
