from statistics import fmean

import pytest

from shopwalker.evaluation.leaders import Leaders
from shopwalker.evaluation.play import play
from shopwalker.evaluation.samples import read_samples
from shopwalker.evaluation.shoppers import Quoting
from shopwalker.evaluation.starter import Starter
from shopwalker.evaluation.wordings import Wording
from shopwalker.retrieval.files import FileSettings, read_catalogs


@pytest.mark.parametrize(
    ("make", "yardsticks"),
    [(Leaders, {"popular": 0.9751, "uniform": 0.9482}), (Starter, {"popular": 0.1739})],
)
def test_the_baselines_score_their_yardsticks(data, make, yardsticks):
    catalog = data / "catalogs/crowded.jsonl.gz"
    products = {product.id: product for product in read_catalogs([catalog], FileSettings())[0]}
    agent = make(str(catalog))
    for name, yardstick in yardsticks.items():
        score = fmean(
            play(agent, "name", sample, Quoting(sample, products[sample.target], Wording()), products).score
            for sample in read_samples(data / f"sessions/{name}.jsonl")
        )
        assert round(score, 4) == yardstick


@pytest.mark.parametrize(("message", "first"), [('red "wool" NOT* hats', ["P13"]), ("I want a 🎩", [])])
def test_the_starter_searches_the_words_of_the_latest_message(catalog, message, first):
    reply = Starter(str(catalog)).respond("name", message, 1, 10)
    assert [found["parent_asin"] for found in reply["recommendations"]][:1] == first
