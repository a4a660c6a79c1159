"""A computation of an SN P system as a frame, and such a frame as a witness."""

import json
from typing import Any

import pandas as pd

from spikemine._errors import InputError

_WITNESS_VERSION = 1


def steps_frame(steps: dict[str, Any]) -> pd.DataFrame | None:
    if not steps["rows"]:
        return None
    frame = pd.DataFrame(steps["rows"], columns=["step", "state", "rules", "counts", "rule_numbers"])
    frame.attrs = steps["claim"]
    return frame


def witness_json(steps: pd.DataFrame) -> str:
    """As the command line stores a witness."""
    try:
        pairs = zip(steps["state"], steps["rule_numbers"], strict=True)
        rows = [{"state": state, "rules": [int(number) for number in rules]} for state, rules in pairs]
        claim = {name: steps.attrs[name] for name in ("find", "cycle_start") if name in steps.attrs}
        return json.dumps({"witness": {"version": _WITNESS_VERSION, **claim, "steps": rows}}, ensure_ascii=False)
    except (KeyError, TypeError, ValueError):
        raise InputError("replay must be a path, or a witness or a trace with its state and rule_numbers") from None
