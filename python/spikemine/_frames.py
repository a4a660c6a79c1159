"""The library's tables as frames, and its pages in a notebook."""

import html
from typing import Any

import pandas as pd

# The pandas type of each kind of column, and the one that also holds missing values.
DTYPES: dict[str, tuple[Any, Any]] = {
    "text": (str, str),
    "whole": ("int64", "Int64"),
    "real": ("float64", "float64"),
    "flag": ("bool", "boolean"),
}


def typed_frame(types: dict[str, str], columns: dict[str, list[Any]]) -> pd.DataFrame:
    """A column has its type even when it has no rows."""
    return pd.DataFrame(
        {name: pd.Series(cells, dtype=DTYPES[types[name]][None in cells]) for name, cells in columns.items()}
    )


def framed_page(title: str, page: str) -> str:
    """The frame keeps the page's style and scripts apart from the notebook's."""
    return (
        f'<iframe title="spikemine {title}" sandbox="allow-scripts allow-downloads" '
        f'style="width: 100%; height: 800px; border: 0" srcdoc="{html.escape(page)}"></iframe>'
    )
