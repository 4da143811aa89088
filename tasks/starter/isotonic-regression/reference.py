import numpy as np


def isotonic_regression(x, y, weights, queries, increasing, bounds):
    present = weights > 0
    sign = 1.0 if increasing else -1.0
    knots, knot_of = np.unique(x[present], return_inverse=True)
    masses = np.bincount(knot_of, weights[present])
    totals = np.bincount(knot_of, (sign * y * weights)[present])

    blocks = []
    for total, mass in zip(totals.tolist(), masses.tolist(), strict=True):
        size = 1
        while blocks and blocks[-1][0] / blocks[-1][1] > total / mass:
            earlier_total, earlier_mass, earlier_size = blocks.pop()
            total, mass, size = total + earlier_total, mass + earlier_mass, size + earlier_size
        blocks.append((total, mass, size))
    fitted = sign * np.repeat([total / mass for total, mass, _ in blocks], [size for *_, size in blocks])
    return np.interp(queries, knots, np.clip(fitted, *bounds))
