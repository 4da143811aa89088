import numpy as np


def _area(fpr, tpr, limit):
    run, rise = np.diff(fpr), np.diff(tpr)
    width = np.clip(limit - fpr[:-1], 0, run)
    covered = np.divide(width, run, out=np.zeros_like(run), where=run > 0)
    return float(np.sum(width * (tpr[:-1] + covered * rise / 2)))


def ranking_metrics(labels, scores, weights, max_fpr):
    present = weights > 0
    labels, scores, weights = labels[present], scores[present], weights[present]
    if not labels.any():
        return np.nan, np.nan, np.nan
    if labels.all():
        return np.nan, np.nan, 1.0
    level = np.unique(-scores, return_inverse=True)[1]
    positives = np.cumsum(np.bincount(level, weights * labels))
    negatives = np.cumsum(np.bincount(level, weights * (1 - labels)))
    tpr, fpr = np.append(0, positives / positives[-1]), np.append(0, negatives / negatives[-1])
    average_precision = float(np.diff(tpr) @ (positives / (positives + negatives)))
    return _area(fpr, tpr, 1.0), _area(fpr, tpr, max_fpr) / max_fpr, average_precision
