"""How well a classifier does, and how much that varies from sample to sample."""

import math
from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from ..classifier import Classifier
from ..numerics.inputs import as_labelled
from ..run import Array

type Fit = Callable[[Array, Array], Classifier | None]  # None: the method has no answer on these points

FOLDS = 5


class HeldOut(NamedTuple):
    """The error over the folds that had an answer (None if none did), and how many of them had none."""

    error: float | None
    folds: int
    unanswered: int


class Spread(NamedTuple):
    mean: float
    deviation: float
    low: float  # the 5% point
    high: float  # the 95% point


def confusion(y: ArrayLike, predicted: ArrayLike, k: int) -> Array:
    """(k, k) counts, with the true class down the rows and the predicted class across."""
    pairs = np.ravel_multi_index((np.asarray(y, dtype=np.intp), np.asarray(predicted, dtype=np.intp)), (k, k))
    return np.bincount(pairs, minlength=k * k).reshape(k, k)


def recalls(y: Array, predicted: Array) -> Array:
    """(K,) the share of each class's points that are predicted rightly. Every class needs a point."""
    return np.asarray(np.bincount(y, predicted == y) / np.bincount(y))


def weakest_class(y: Array, predicted: Array) -> tuple[int, int, int]:
    """The class with the least recall, how many of its points are predicted rightly, and how many it has."""
    code = int(recalls(y, predicted).argmin())
    own = predicted[y == code]
    return code, int((own == code).sum()), len(own)


def error_rate(model: Classifier, x: ArrayLike, y: ArrayLike) -> float:
    """The share of points that the model gets wrong: 0 if there are none."""
    points, codes, _ = as_labelled(x, y)
    return float((model.predict(points) != codes).mean()) if len(codes) else 0.0


def sampling_error(rate: float, n: int) -> float:
    """The standard error of an error rate that is measured on n points."""
    return math.sqrt(rate * (1 - rate) / n)


def stratified_folds(y: ArrayLike, folds: int = FOLDS, seed: int = 0) -> Array:
    """(n,) the fold of each row. With fewer rows than folds, each row is a fold.

    Rows are dealt out like cards, one shuffled class after another, so the folds differ by at most one
    point, both in size and in each class.
    """
    if folds < 2:
        raise ValueError("folds must be at least 2")
    codes = np.asarray(y)
    shuffled = np.random.RandomState(seed).permutation(len(codes))
    fold = np.empty(len(codes), dtype=np.intp)
    fold[shuffled[np.argsort(codes[shuffled], kind="stable")]] = np.arange(len(codes)) % folds
    return fold


def cross_validate(
    fit: Fit, x: ArrayLike, y: ArrayLike, seed: int = 0, folds: int = FOLDS
) -> Iterator[HeldOut]:
    """The result so far, after each fold. Each is predicted by a fit to the others.

    A fold that holds all of a class has no answer.
    """
    points, codes, counts = as_labelled(x, y)
    fold = stratified_folds(codes, folds, seed)
    folds = min(folds, len(codes))
    wrong = []
    for index in range(folds):
        held = fold == index
        complete = np.count_nonzero(np.bincount(codes[~held])) == np.count_nonzero(counts)
        model = fit(points[~held], codes[~held]) if complete else None
        if model is not None:
            wrong.append(model.predict(points[held]) != codes[held])
        yield HeldOut(
            float(np.concatenate(wrong).mean()) if wrong else None, index + 1, index + 1 - len(wrong)
        )


def bootstrap_rows(y: ArrayLike, seed: int) -> tuple[Array, Array]:
    """Rows drawn with replacement, and the mask of the rows never drawn.

    Each row is replaced by one of its own class, so the classes keep their sizes and their order.
    """
    codes = np.asarray(y)
    random = np.random.RandomState(seed)
    rows = np.empty(len(codes), dtype=np.intp)
    for code in np.unique(codes):
        members = np.flatnonzero(codes == code)
        rows[members] = random.choice(members, len(members))
    return rows, np.bincount(rows, minlength=len(codes)) == 0


def spread(values: ArrayLike) -> Spread:
    """A summary of one or more values."""
    sample = np.asarray(values, dtype=float)
    if not sample.size:
        raise ValueError("a spread needs at least one value")
    low, high = np.quantile(sample, [0.05, 0.95]).tolist()
    return Spread(float(sample.mean()), float(sample.std(ddof=1)) if sample.size > 1 else 0.0, low, high)


def angle_deviation(normals: ArrayLike) -> float:
    """The standard deviation, in degrees, of (m, 2) directions about their circular mean.

    Zero vectors have no direction and are left out.
    """
    vectors = np.asarray(normals, dtype=float).reshape(-1, 2) @ np.array([1, 1j])
    directions = np.exp(1j * np.angle(vectors[vectors != 0]))
    if len(directions) < 2:
        return 0.0
    return math.degrees(np.angle(directions * directions.sum().conjugate()).std(ddof=1))


def split_errors(values: Array, y: Array) -> int:
    """The errors of a line whose two sides predict two different classes, the best pair there is."""
    k = max(int(y.max()) + 1, 2)
    right = np.bincount(y[values > 0], minlength=k)[:, None] + np.bincount(y[values <= 0], minlength=k)
    np.fill_diagonal(right, 0)
    return len(y) - int(right.max())
