"""Seeded data for the tests of least squares, the discriminants, logistic regression and EM."""

import numpy as np


def blobs(n, k, p=2, seed=0, apart=1.0):
    """Overlapping Gaussian classes of unequal size."""
    random = np.random.RandomState(seed)
    y = np.r_[np.arange(n - n // 5) % k, np.zeros(n // 5, dtype=int)]
    return random.randn(n, p) + apart * random.randn(k, p)[y], y


def clicks(seed):
    """A few labelled points. For even seeds they sit on a coarse grid, so stacks and lines are common."""
    random = np.random.RandomState(seed)
    p, k, n = random.choice([1, 2, 2, 3]), random.choice([2, 2, 3, 4]), random.randint(4, 26)
    x = random.randn(n, p) if seed % 2 else random.randint(-2, 3, (n, p)).astype(float)
    scores = x @ random.randint(-2, 3, (p, k)) + random.rand(n, k) * random.choice([0.1, 3, 30])
    return x, np.unique(scores.argmax(axis=1), return_inverse=True)[1]
