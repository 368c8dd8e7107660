"""What an evaluation returns."""

import json
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import pandas as pd

from linkcast.trainer.evaluation.trial import Trial


@dataclass(frozen=True)
class Evaluation:
    """What `evaluate` found: tables by name, and the notes that go with them."""

    job: str
    notes: list[str]
    tables: dict[str, pd.DataFrame]
    trial: Trial | None = field(default=None, repr=False)

    def to_dict(self) -> dict[str, Any]:
        tables = {name: json.loads(table.to_json(orient="index")) for name, table in self.tables.items()}
        return {"job": self.job, "notes": self.notes, **tables}

    def write_report(self, path: str | Path) -> None:
        """One self-contained HTML page, with the tables and plots."""
        from linkcast.files.output import write_whole
        from linkcast.trainer.evaluation.report import render_report

        page = render_report(self)
        write_whole(Path(path), lambda partial: partial.write_text(page, "utf-8"))


def readable(table: pd.DataFrame) -> pd.DataFrame:
    """Every cell as text, with a confidence interval beside its figure."""

    def text(value: Any) -> str:
        if pd.isna(value):
            return ""
        return f"{value:.3f}" if isinstance(value, float) else f"{value:,}" if isinstance(value, int) else str(value)

    cells = table.astype(object).map(text)
    for name in [name for name in map(str, table.columns) if name.endswith("_ci")]:
        cells[name.removesuffix("_ci")] += " ±" + cells.pop(name)
    return cells
