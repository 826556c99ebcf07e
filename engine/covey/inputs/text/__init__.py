"""Texts: a column of them, or a folder of files."""

from covey.core.messages import tr, trn
from covey.inputs.counted import FittedCounts
from covey.inputs.kind import FileFormat, InputKind
from covey.inputs.text.blending import FittedTexts
from covey.inputs.text.columns import is_mainly_text, texts_of
from covey.inputs.text.folders import read_folder
from covey.inputs.text.preparing import first_look, prepare_texts


def _count(texts: int) -> str:
    return trn("{count} text", "{count} texts", texts)


TEXT = InputKind(
    prepare_texts,
    lambda dataset: _count(len(dataset)),
    from_table=lambda readings: texts_of(readings.table),
    recognizes=lambda readings: is_mainly_text(readings.table.table),
    formats=(FileFormat((), read_folder, ("table",)),),
    count=_count,
    fitted={"texts": FittedTexts, "counts": FittedCounts},
    first_look=first_look,
    settings="text",
    has_features=True,
    described_by="features",
    feature_title=tr("Words"),
    noise_name=tr("Fits no topic"),
)
