"""Calls the HiGHS solver. SciPy wraps the same one, but takes twenty times as long to import."""

from typing import Any

import numpy as np

from explorer.data.arrays import Floats

SOLVER_TOLERANCE = 1e-9
STRICT = {
    "presolve": "off",
    "primal_feasibility_tolerance": SOLVER_TOLERANCE,
    "dual_feasibility_tolerance": SOLVER_TOLERANCE,
}
# Simplex is quicker, but now and then it stalls where many constraints meet.
ATTEMPTS: list[dict[str, Any]] = [STRICT | {"solver": "simplex"}, STRICT | {"solver": "ipm"}, {}]


def maximize(objective: Floats, non_negative: Floats, reach: Floats) -> tuple[Floats, Floats]:
    """Maximizes objective · x subject to non_negative @ x ≥ 0 and |x| ≤ reach.

    Gives x and the dual, which has a number for each row. Zero is always allowed.
    """
    import highspy

    rows, unknowns = non_negative.shape
    starts = np.arange(rows, dtype=np.int32) * unknowns
    columns = np.tile(np.arange(unknowns, dtype=np.int32), rows)
    for options in ATTEMPTS:
        solver = highspy.Highs()
        for name, value in {"output_flag": False, "threads": 1, **options}.items():
            solver.setOptionValue(name, value)
        solver.addVars(unknowns, -reach, reach)
        solver.changeColsCost(unknowns, columns[:unknowns], -objective)
        limits = np.zeros(rows), np.full(rows, np.inf)
        solver.addRows(rows, *limits, len(columns), starts, columns, non_negative.ravel())
        solver.run()
        if solver.getModelStatus() == highspy.HighsModelStatus.kOptimal:
            solution = solver.getSolution()
            return np.array(solution.col_value), np.array(solution.row_dual)
    raise ArithmeticError(f"The linear program failed: {solver.getModelStatus().name}")
