import numpy as np


def conv_backward(x, weight, grad_out, stride, padding, dilation, groups):
    (sh, sw), (ph, pw), (dh, dw) = stride, padding, dilation
    batch, _, height, width = x.shape
    out_height, out_width = grad_out.shape[2:]
    padded = np.pad(x, [(0, 0), (0, 0), (ph, ph), (pw, pw)])
    padded = padded.reshape(batch, groups, -1, *padded.shape[2:])
    filters = weight.reshape(groups, -1, *weight.shape[1:])
    upstream = grad_out.reshape(batch, groups, -1, out_height, out_width)

    grad_padded, grad_filters = np.zeros_like(padded), np.zeros_like(filters)
    for u, v in np.ndindex(weight.shape[2:]):
        rows = slice(u * dh, u * dh + out_height * sh, sh)
        columns = slice(v * dw, v * dw + out_width * sw, sw)
        grad_filters[..., u, v] = np.einsum("ngfij,ngcij->gfc", upstream, padded[..., rows, columns])
        grad_padded[..., rows, columns] += np.einsum("ngfij,gfc->ngcij", upstream, filters[..., u, v])
    grad_x = grad_padded[..., ph : ph + height, pw : pw + width]
    return grad_x.reshape(x.shape), grad_filters.reshape(weight.shape), grad_out.sum(axis=(0, 2, 3))
