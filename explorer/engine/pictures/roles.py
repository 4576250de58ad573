"""What the roles are called, and whose results may be shown."""

from typing import Any

import numpy as np

from explorer.data.arrays import Ints
from explorer.data.dataset import Role
from explorer.engine.moment import Moment

ROLE_TITLES = {Role.TRAIN: "training", Role.VALIDATION: "validation", Role.TEST: "test"}


def visible_rows(moment: Moment) -> Ints:
    """Role by role. Test points are left out until they are revealed."""
    return np.concatenate([moment.data.rows(role) for role in moment.visible_roles()])


def visible_predictions(moment: Moment) -> Any:
    """One for each of `visible_rows`."""
    return np.concatenate([moment.now.predictions(role) for role in moment.visible_roles()])
