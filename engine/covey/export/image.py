"""An image with each pixel in its cluster's mean colour."""

from pathlib import Path

import numpy as np

from covey.core.monitor import Monitor
from covey.export.job import ExportJob
from covey.inputs.image.painting import result_image, write_png


def write(path: Path, job: ExportJob, monitor: Monitor) -> None:
    dataset = job.run.dataset
    write_png(path, result_image(np.asarray(dataset.matrix), job.run.labels), job.inputs)
