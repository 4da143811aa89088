import unittest

import numpy as np
from solution import conv_backward


def assert_close(actual, expected):
    np.testing.assert_allclose(np.array(actual, float), np.array(expected, float), rtol=1e-6, atol=1e-6, strict=True)


def forward(x, weight, bias, stride, padding, dilation, groups):
    padded = np.pad(x, [(0, 0), (0, 0), (padding[0],) * 2, (padding[1],) * 2])
    span = [d * (k - 1) + 1 for d, k in zip(dilation, weight.shape[2:], strict=True)]
    windows = np.lib.stride_tricks.sliding_window_view(padded, span, axis=(2, 3))
    windows = windows[:, :, :: stride[0], :: stride[1], :: dilation[0], :: dilation[1]]
    pairs = zip(np.split(windows, groups, axis=1), np.split(weight, groups), strict=True)
    return np.concatenate([np.einsum("ncijuv,fcuv->nfij", *pair) for pair in pairs], axis=1) + bias[:, None, None]


class ConvBackward(unittest.TestCase):
    def check(self, kernel=(3, 2), stride=(1, 1), padding=(0, 0), dilation=(1, 1), groups=1, filters=6):
        rng = np.random.default_rng(0)
        options = (stride, padding, dilation, groups)
        inputs = [rng.normal(size=shape) for shape in [(2, 4, 8, 7), (filters, 4 // groups, *kernel), (filters,)]]
        y = forward(*inputs, *options)
        grad_out = rng.normal(size=y.shape)
        grads = conv_backward(inputs[0].copy(), inputs[1].copy(), grad_out.copy(), *options)
        self.assertEqual([np.shape(grad) for grad in grads], [array.shape for array in inputs])
        # The output is linear in each input, so a finite difference in a random direction is exact.
        for index, grad in enumerate(grads):
            for _ in range(3):
                direction = rng.normal(size=inputs[index].shape)
                moved = [array + direction if i == index else array for i, array in enumerate(inputs)]
                change = np.sum((forward(*moved, *options) - y) * grad_out)
                slack = 1e-6 * np.sum((1 + np.abs(grad)) * np.abs(direction))
                self.assertLess(abs(float(np.sum(grad * direction) - change)), float(slack))

    def test_plain(self):
        self.check()

    def test_stride_that_leaves_a_remainder(self):
        self.check(stride=(2, 3))

    def test_padding(self):
        self.check(padding=(2, 0))
        self.check(kernel=(1, 1), padding=(1, 3))

    def test_dilation(self):
        self.check(dilation=(2, 3))

    def test_groups(self):
        self.check(groups=2)
        self.check(groups=4, filters=8)

    def test_everything_together(self):
        self.check(stride=(3, 2), padding=(1, 2), dilation=(2, 3), groups=2)

    def test_worked_example(self):
        x, weight, grad_out = (np.array([[[row]]], float) for row in ([1, 2, 3], [10, 20], [1, -1]))
        grad_x, grad_weight, grad_bias = conv_backward(x, weight, grad_out, (1, 1), (0, 0), (1, 1), 1)
        assert_close(grad_x, [[[[10, 10, -20]]]])
        assert_close(grad_weight, [[[[-1, -1]]]])
        assert_close(grad_bias, [0])
