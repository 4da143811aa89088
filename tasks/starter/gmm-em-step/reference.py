import numpy as np


def gmm_em_step(x, sample_weight, mixing, means, covariances, ridge):
    dimensions = x.shape[1]
    factors = np.linalg.cholesky(covariances)
    whitened = np.linalg.solve(factors, (x - means[:, None]).swapaxes(1, 2))
    log_det = 2 * np.log(np.diagonal(factors, axis1=1, axis2=2)).sum(axis=1)
    log_density = -0.5 * ((whitened**2).sum(axis=1).T + log_det + dimensions * np.log(2 * np.pi))
    with np.errstate(divide="ignore"):
        log_joint = log_density + np.log(mixing)
    log_evidence = np.logaddexp.reduce(log_joint, axis=1)
    shares = np.exp(log_joint - log_evidence[:, None]) * sample_weight[:, None]
    mass = shares.sum(axis=0)

    new_means, new_covariances = means.copy(), covariances.copy()
    for k in np.flatnonzero(mass >= 1e-12):
        weights = shares[:, k] / mass[k]
        new_means[k] = weights @ x
        centred = x - new_means[k]
        new_covariances[k] = (centred.T * weights) @ centred + ridge * np.eye(dimensions)
    log_likelihood = float(np.average(log_evidence, weights=sample_weight))
    return log_likelihood, mass / sample_weight.sum(), new_means, new_covariances
