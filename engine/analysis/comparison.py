"""One classifier put to the test: on its own points, on points it has not seen, and on other samples."""

from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

from ..classifier import Classifier, Hyperplane
from ..run import Array, Outcome, Run
from .evaluate import HeldOut, bootstrap_rows, cross_validate, error_rate


class Dataset(NamedTuple):
    x: Array
    y: Array


class Trial:
    """`fit` is given the first `columns` features, or all. Slow results fill in when asked for."""

    def __init__(
        self, fit: Callable[[Array, Array], Run[Any]], data: Dataset, columns: int | None = None
    ) -> None:
        self._fit, self._data, self._columns = fit, data, columns
        self.run = fit(self.own_columns(data.x), data.y)
        self.model = _answer(self.run)
        self.training_error = self._error(self.model, data)
        self.held_out: HeldOut | None = None
        self.fold_failures: list[Outcome] = []
        self.resampled: list[Classifier] = []
        self.errors: list[float] = []
        self.unanswered = 0

    def own_columns(self, x: Array) -> Array:
        return x[:, : self._columns]

    @property
    def test_error(self) -> float | None:
        return self.held_out.error if self.held_out else None

    def test(self, fresh: Dataset) -> None:
        self.held_out = HeldOut(self._error(self.model, fresh), 0, 0)

    def cross_validate(self) -> Iterator[None]:
        """Pauses after each fold, since five fits of a large sample take long."""
        x, y = self._data
        self.fold_failures = []
        for so_far in cross_validate(self._fit_fold, self.own_columns(x), y):
            result = so_far
            yield
        self.held_out = result

    def _fit_fold(self, x: Array, y: Array) -> Any:
        run = self._fit(x, y)
        if run.outcome is not Outcome.converged:
            self.fold_failures.append(run.outcome)
        return _answer(run)

    def resample(self, training: Dataset, test: Dataset) -> None:
        model = _answer(self._fit(self.own_columns(training.x), training.y))
        if model is None:
            self.unanswered += 1
            return
        # A band holds on to its whole sample, for the multipliers. Its line is all that is needed here.
        self.resampled.append(Hyperplane(model.coef.copy()) if isinstance(model, Hyperplane) else model)
        if (error := self._error(model, test)) is not None:
            self.errors.append(error)

    def _error(self, model: Classifier | None, sample: Dataset) -> float | None:
        if model is None or not len(sample.y):
            return None
        return error_rate(model, self.own_columns(sample.x), sample.y)


def bootstrap(data: Dataset, seed: int) -> tuple[Dataset, Dataset]:
    """A bootstrap sample to fit on, and the points that it left out to test on."""
    rows, left_out = bootstrap_rows(data.y, seed)
    return Dataset(data.x[rows], data.y[rows]), Dataset(data.x[left_out], data.y[left_out])


def _answer(run: Run[Any]) -> Any:
    """The last iterate of a run that did not converge is no answer."""
    return run.model if run.outcome is Outcome.converged else None
