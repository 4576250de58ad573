"""Makes two classes of a numeric target."""

from dataclasses import replace

import numpy as np

from explorer.data.dataset import Dataset, Task


def with_threshold(data: Dataset, threshold: float) -> Dataset:
    return replace(
        data,
        task=Task.CLASSIFY,
        threshold=threshold,
        labels=(data.t >= threshold).astype(np.intp),
        class_names=(f"below {threshold:.12g}", f"{threshold:.12g} and above"),
    )
