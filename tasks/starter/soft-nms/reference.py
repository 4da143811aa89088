import numpy as np


def _overlaps(boxes, index):
    sides = np.minimum(boxes[:, 2:], boxes[index, 2:]) - np.maximum(boxes[:, :2], boxes[index, :2])
    intersection = np.maximum(sides, 0).prod(axis=1)
    areas = (boxes[:, 2:] - boxes[:, :2]).prod(axis=1)
    union = areas + areas[index] - intersection
    return np.divide(intersection, union, out=np.zeros_like(union), where=union > 0)


def soft_nms(boxes, scores, classes, method, iou_threshold, sigma, min_score, limit):
    current = scores.copy()
    indices, final_scores = [], []
    while len(indices) < limit and (current >= min_score).any():
        best = np.argmax(current)
        indices.append(best)
        final_scores.append(current[best])
        current[best] = 0.0
        iou = _overlaps(boxes, best)
        if method == "gaussian":
            factors = np.exp(-(iou**2) / sigma)
        else:
            factors = np.where(iou > iou_threshold, 1 - iou if method == "linear" else 0.0, 1.0)
        current *= np.where(classes == classes[best], factors, 1.0)
    return np.array(indices, dtype=int), np.array(final_scores, dtype=float)
