"""The benchmark's simulator and metrics, with comparison, ablation and tuning on top."""

from shopwalker.evaluation.ablation import ablate
from shopwalker.evaluation.comparison import evaluate
from shopwalker.evaluation.suite import Suite
from shopwalker.evaluation.tuning import tune

__all__ = ["Suite", "ablate", "evaluate", "tune"]
