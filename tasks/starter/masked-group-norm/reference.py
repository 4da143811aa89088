import numpy as np


def masked_group_norm(x, mask, gamma, beta, groups, eps, grad_y):
    real = np.broadcast_to(mask[:, None, :], x.shape)
    size = x.shape[1] // groups
    count = np.maximum(mask.sum(axis=1) * size, 1)[:, None]

    def group_mean(values):
        sums = np.where(real, values, 0.0).reshape(len(x), groups, -1).sum(axis=2)
        return np.repeat(sums / count, size, axis=1)[:, :, None]

    centred = np.where(real, x - group_mean(x), 0.0)
    variance = group_mean(centred**2)
    deviation = np.sqrt(variance + eps)
    normal = centred / deviation
    y = np.where(real, gamma[:, None] * normal + beta[:, None], 0.0)

    upstream = np.where(real, grad_y, 0.0)
    grad_normal = upstream * gamma[:, None]
    grad_x = (grad_normal - group_mean(grad_normal) - normal * group_mean(grad_normal * normal)) / deviation
    return y, np.where(real, grad_x, 0.0), (upstream * normal).sum(axis=(0, 2)), upstream.sum(axis=(0, 2))
