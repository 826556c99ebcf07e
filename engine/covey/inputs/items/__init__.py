"""Rows that are sets of items: baskets of goods, papers and what they cite."""

from covey.core.messages import tr, trn
from covey.data.dataset import Dataset
from covey.inputs.counted import FittedCounts, prepare_counts
from covey.inputs.items.lists import baskets_of, items_of
from covey.inputs.items.market import MARKET_SUFFIXES, read_market
from covey.inputs.items.matlab import is_sparse_matlab, read_sparse_matlab
from covey.inputs.kind import FileFormat, InputKind, count_rows

_ALSO_AS = ("table", "text", "edges", "distances", "similarities")


def _size(dataset: Dataset) -> str:
    items = trn("{count} item", "{count} items", len(dataset.feature_names))
    return tr("{rows}, {items}", rows=count_rows(len(dataset)), items=items)


ITEMS = InputKind(
    prepare_counts,
    _size,
    from_table=lambda readings: (
        baskets_of(readings.lists) if readings.lists else items_of(readings.pairs)
    ),
    fitted={"counts": FittedCounts},
    recognizes=lambda readings: readings.shape == "items",
    formats=(
        FileFormat(MARKET_SUFFIXES, read_market, _ALSO_AS),
        FileFormat((".mat",), read_sparse_matlab, _ALSO_AS, is_sparse_matlab),
    ),
    settings="text",
    has_features=True,
    described_by="features",
    feature_title=tr("Items"),
)
