import math

import numpy as np


class AdamW:
    def __init__(self, params, lr, betas, eps, weight_decay, max_norm, warmup, total):
        self.params, self.lr, self.betas, self.eps = params, lr, betas, eps
        self.weight_decay, self.max_norm, self.warmup, self.total = weight_decay, max_norm, warmup, total
        self.steps = 0
        self.state = dict.fromkeys(params, (0, 0.0, 0.0))

    def _rate(self):
        if self.steps <= self.warmup:
            return self.lr * self.steps / self.warmup
        progress = min((self.steps - self.warmup) / (self.total - self.warmup), 1.0)
        return self.lr * (1 + math.cos(math.pi * progress)) / 2

    def step(self, grads):
        if not all(np.isfinite(grad).all() for grad in grads.values()):
            return math.nan
        norm = math.sqrt(sum(np.sum(grad**2) for grad in grads.values()))
        scale = self.max_norm / norm if norm > self.max_norm else 1.0
        self.steps += 1
        rate, (b1, b2) = self._rate(), self.betas
        for name, grad in grads.items():
            param, (n, m, v) = self.params[name], self.state[name]
            grad = grad * scale
            n, m, v = n + 1, b1 * m + (1 - b1) * grad, b2 * v + (1 - b2) * grad**2
            self.state[name] = (n, m, v)
            if param.ndim >= 2:
                param *= 1 - rate * self.weight_decay
            param -= rate * (m / (1 - b1**n)) / (np.sqrt(v / (1 - b2**n)) + self.eps)
        return norm
