import numpy as np


def kalman_smoother(y, A, Q, H, R, mean0, cov0):
    steps, size = len(y), len(mean0)
    means, covariances = np.zeros((steps, size)), np.zeros((steps, size, size))
    mean, cov, log_likelihood = mean0, cov0, 0.0
    for t, row in enumerate(y):
        seen = ~np.isnan(row)
        residual = row[seen] - H[seen] @ mean
        spread = H[seen] @ cov @ H[seen].T + R[np.ix_(seen, seen)]
        gain = np.linalg.solve(spread, H[seen] @ cov).T
        distance = residual @ np.linalg.solve(spread, residual)
        log_likelihood -= (distance + np.linalg.slogdet(spread)[1] + seen.sum() * np.log(2 * np.pi)) / 2
        means[t], covariances[t] = mean + gain @ residual, cov - gain @ spread @ gain.T
        mean, cov = A @ means[t], A @ covariances[t] @ A.T + Q

    cross_covariances = np.zeros((steps - 1, size, size))
    for t in reversed(range(steps - 1)):
        predicted = A @ covariances[t] @ A.T + Q
        back = np.linalg.solve(predicted, A @ covariances[t]).T
        means[t] += back @ (means[t + 1] - A @ means[t])
        covariances[t] += back @ (covariances[t + 1] - predicted) @ back.T
        cross_covariances[t] = covariances[t + 1] @ back.T
    return means, covariances, cross_covariances, float(log_likelihood)
