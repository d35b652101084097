"""The options, and the work that they ask for: the fits, their tests, and the resamples."""

from collections.abc import Iterator, Mapping
from dataclasses import replace

from engine.analysis.comparison import Dataset, Trial, bootstrap
from engine.analysis.evaluate import FOLDS, error_rate
from engine.simulate import simulate

from ....scene.options import Number, Option, Several, Values
from ....scene.points import Points
from ....scene.sources import LARGEST_SEED, dials_of
from ...kit.calls import Call, Contender
from ...kit.cards import prompt
from ...kit.classifier.labelled import ClassifierView, Labelled, labelled
from ...kit.classifier.options import MINUS, PLUS, QUADRATIC
from ...kit.classifier.truth import fresh_set, known_truth
from ...kit.memo import per_fit
from .entries import Comparison

type CompareView = ClassifierView[Comparison]

MOST_SAMPLES = 200
MOST_RESAMPLED_POINTS = 4_000_000
SAMPLES = Number(
    "samples",
    "Resamples",
    "Fits every method again on this many new samples, or bootstrap samples if the distribution is unknown.",
    0,
    0,
    MOST_SAMPLES,
    stops=(0, 20, 50, 100, MOST_SAMPLES),
).folded()


def _is_two_class(contenders: Mapping[str, Contender], values: Values) -> bool:
    return any(contenders[slug].two_class for slug in values["methods"])


def options(contenders: Mapping[str, Contender]) -> tuple[Option, ...]:
    def needs_pair(values: Values, points: Points) -> bool:
        return len(points.present) > 2 and _is_two_class(contenders, values)

    picked = Several(
        "methods",
        "Methods",
        "The classifiers to overlay, each with its default settings.",
        ("least_squares", "lda", "logistic"),
        {slug: contender.name for slug, contender in contenders.items()},
    )
    return picked, replace(PLUS, shown=needs_pair), replace(MINUS, shown=needs_pair), SAMPLES, QUADRATIC


def prepare(contenders: Mapping[str, Contender], points: Points, values: Values) -> Labelled:
    data = labelled(
        points, values if _is_two_class(contenders, values) else {"quadratic": values["quadratic"]}
    )
    if data.obstacle or values["methods"]:
        return data
    return replace(data, obstacle=prompt("Pick methods in the sidebar."))


def call(contenders: Mapping[str, Contender], view: CompareView) -> Call[Comparison]:
    return Call(Comparison, {"contenders": contenders, "picked": view.values["methods"]})


def sample_count(view: CompareView) -> int:
    return int(min(view.values["samples"], MOST_RESAMPLED_POINTS // view.data.used))


def samples_done(trial: Trial | None) -> int:
    return len(trial.resampled) + trial.unanswered if trial else 0


@per_fit
def bayes_test_error(view: CompareView) -> float:
    """On the methods' own test points, so that it shares their sampling error."""
    known, (x, y) = known_truth(view), fresh_set(view)
    assert known is not None
    return error_rate(known.rule, x[:, :2], y)


def slow_work(view: CompareView) -> Iterator[float]:
    """It ends with its last job. What an earlier view of this fit has done is not done again."""
    tests = 1 if known_truth(view) else min(FOLDS, view.data.used)
    total = len(view.run.entries) * (1 + tests + sample_count(view))
    for done, _ in enumerate(_jobs(view, tests), 1):
        if done < total:
            yield done / total


def _jobs(view: CompareView, tests: int) -> Iterator[None]:
    trials = []
    for entry in view.run.entries:
        trials.append(entry.fitted())
        yield
    for trial in trials:
        if trial.held_out:
            yield from [None] * tests
        elif known_truth(view):
            trial.test(fresh_set(view))
            yield
        else:
            yield from trial.cross_validate()
    for index in range(sample_count(view)):
        sample = None
        for trial in trials:
            if samples_done(trial) == index:
                sample = sample or _sample(view, index)
                trial.resample(*sample)
            yield


def _sample(view: CompareView, index: int) -> tuple[Dataset, Dataset]:
    """Points to fit on, and points to test on."""
    if known_truth(view) is None:
        return bootstrap(Dataset(view.data.x, view.data.y), index)
    source = view.points.source
    seed = (MOST_SAMPLES * source.settings["seed"] + index) % LARGEST_SEED + LARGEST_SEED + 1
    x, y = simulate(source.slug, len(view.points), seed, **dials_of(source))
    return Dataset(view.data.features(x), y), fresh_set(view)
