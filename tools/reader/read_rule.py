"""Apply an isoroc rule file, with nothing but the standard library.

This follows the help page of write_rule() and not the package's code, so that
check.py tests the page. It trusts the file: validate that with the schema.

    rule = read_rule("rule.json")
    decide(rule, {"glu": 190})

A row maps column names to values, with None for a missing one. Dates, times
and 64-bit integers are written as in the file's key.
"""

from __future__ import annotations

import json
import math
from collections.abc import Mapping
from enum import Enum
from pathlib import Path
from typing import Any

Json = Mapping[str, Any]
Row = Mapping[str, Any]


class NoAnswer(Enum):
    """Not a string, so that it differs from every label."""

    ABSTAIN = "abstain"


ABSTAIN = NoAnswer.ABSTAIN

# A label, an abstention, or None for no decision.
Decision = str | NoAnswer | None


def read_rule(path: str | Path) -> Json:
    rule: Json = json.loads(Path(path).read_text(encoding="utf-8-sig"))
    if rule["format"] != "isoroc-rule" or rule["version"] not in (1, 2, 3):
        raise ValueError(f"{path} is not a rule file of version 1 to 3")
    return {"kind": "two_class", **rule} if rule["version"] == 1 else rule


def decide(rule: Json, row: Row, u: float | None = None) -> Decision:
    """One rule's decision. Only a randomised rule needs the uniform `u`."""
    match rule["kind"]:
        case "two_class":
            return _two_class(rule, row, u)
        case "cascade":
            return _cascade(rule, row)
        case "chain":
            answers = (decide(stage, row) for stage in rule["rules"])
            return next((x for x in answers if x is not ABSTAIN), ABSTAIN)
        case "priced":
            return _priced(rule, row)
        case "selective":
            return _selective(rule, row)
        case "chow":
            return _chow(rule, row)
    raise ValueError(f"Not the kind of a single rule: {rule['kind']}")


def decide_set(
    rules: Json, row: Row, u: float | None = None
) -> dict[str | None, Decision]:
    """Each model's decision, under None if the set names no models."""
    groups = [column for column in rules["key"] if column["group"]]
    models = [column for column in rules["key"] if not column["group"]]
    decisions: dict[str | None, Decision] = {}
    for i, member in enumerate(rules["members"]):
        model = models[0]["values"][i] if models else None
        decisions.setdefault(model, None)
        if all(_in_group(column, i, row[column["name"]]) for column in groups):
            decisions[model] = decide(member, row, u)
    return decisions


def _key(column: Json, member: int) -> Any:
    value = column["values"][member]
    is_number = column["type"] == "number" and value is not None
    return float(value) if is_number else value


def _in_group(column: Json, member: int, value: Any) -> bool:
    key = _key(column, member)
    if isinstance(key, float) and math.isnan(key):
        return isinstance(value, float) and math.isnan(value)
    return value == key or value in _labels_of(key, column.get("codes"))


def _labels_of(value: Any, codes: Json | None) -> list[str]:
    pairs = zip(codes["labels"], codes["values"], strict=True) if codes else []
    return [label for label, code in pairs if code == value]


def _check_probabilities(probabilities: list[float]) -> None:
    tolerance = min(0.005 * len(probabilities), 0.1) + 1e-9
    if min(probabilities) < 0 or abs(sum(probabilities) - 1) > tolerance:
        raise ValueError(f"Not probabilities: {probabilities}")


def _is_missing(value: Any) -> bool:
    return value is None or (isinstance(value, float) and math.isnan(value))


def _score(value: Any, levels: list[str] | None) -> float | None:
    if _is_missing(value):
        return None
    return float(value) if levels is None else levels.index(value) + 1


def _meets(score: float, threshold: float | str | None, upwards: bool) -> bool:
    if threshold is None:
        return False
    # float() also reads "Inf" and "-Inf".
    return score >= float(threshold) if upwards else score <= float(threshold)


def _two_class(rule: Json, row: Row, u: float | None) -> Decision:
    # A rule that was made without data may name no column.
    score = _score(row[rule["columns"]["score"] or "score"], rule["levels"])
    if score is None:
        return None
    scale = rule["scale"]
    if scale and not 0 <= score <= (1.001 if scale == "probability" else math.inf):
        raise ValueError(f"{score} is no {scale}")
    for side in ("pos", "neg"):
        zone, label = rule["zones"][side], rule["classes"][side][0]
        upwards = (side == "pos") == (rule["direction"] == "higher")
        if not _meets(score, zone["threshold"], upwards):
            continue
        chance = zone["chance"]
        if chance == 1 or _meets(score, zone["sure"], upwards):
            return label
        if u is None:
            raise ValueError("A randomised rule needs a uniform number")
        if u < chance if side == "pos" else u >= 1 - chance:
            return label
    return ABSTAIN


def _cascade(rule: Json, row: Row) -> Decision:
    for stage in rule["stages"]:
        score = _score(row[stage["score"]], stage["levels"])
        if score is None:
            return None
        for side in ("pos", "neg"):
            upwards = (side == "pos") == (stage["direction"] == "higher")
            if _meets(score, stage["thresholds"][side], upwards):
                return rule["classes"][side][0]
        passes = stage["passes"]
        if (
            passes is None
            or _meets(score, passes["low"], upwards=False)
            or _meets(score, passes["high"], upwards=True)
        ):
            break
    return ABSTAIN


def _chances(rule: Json, score: float) -> tuple[float, float]:
    steps = rule["steps"]
    if steps is None:
        if rule["scale"] == "probability":
            return score, score
        if rule["scale"] == "likelihood_ratio":
            total = rule["total"]
            prior = rule["conditions"]["prevalence"] or total[0] / sum(total)
            score *= prior / (1 - prior)
        return 1 - 1 / (1 + score), 1 - 1 / (1 + score)
    sign = 1 if rule["direction"] == "higher" else -1
    first = sum(sign * float(cut) > sign * score for cut in steps["from"] or [])
    second = sum(sign * float(cut) >= sign * score for cut in steps["up_to"] or [])
    return steps["chance"][first], steps["chance"][second]


def _priced(rule: Json, row: Row) -> Decision:
    score = _score(row[rule["columns"]["score"] or "score"], rule["levels"])
    if score is None:
        return None
    values = [1, *(row[name] for name in rule["cost_columns"])]
    if any(_is_missing(x) or not 0 <= x < math.inf for x in values):
        raise ValueError(f"Not costs: {values[1:]}")
    cost = {
        cell: sum(slope * x for slope, x in zip(line, values, strict=True))
        for cell, line in rule["costs"].items()
    }
    a, b = cost["fp"] - cost["tn"], cost["fn"] - cost["tp"]
    u, v = cost["up"] - cost["tp"], cost["un"] - cost["tn"]
    h = 1 - 1e-12
    t = h if rule["steps"] else 1 / h
    p, q = _chances(rule, score)
    if p * (a + b) * t > a and (1 - p) * (a - v + u) * h <= u:
        return rule["classes"]["pos"][0]
    return rule["classes"]["neg"][0] if q * (b - u + v) * h <= v else ABSTAIN


def _selective(rule: Json, row: Row) -> Decision:
    columns, labels = rule["columns"], rule["labels"]
    if columns["probabilities"] is None:
        label = row[columns["prediction"]]
        score = _score(row[columns["score"]], rule["levels"])
        if _is_missing(label) or score is None:
            return None
        if isinstance(label, bool):
            label = "TRUE" if label else "FALSE"
        if label not in labels:
            codes = (rule.get("codes") or {}).get("prediction")
            label = next(iter(_labels_of(label, codes)), label)
    else:
        probabilities = [row[name] for name in columns["probabilities"]]
        if any(map(_is_missing, probabilities)):
            return None
        _check_probabilities(probabilities)
        score = max(probabilities)
        label = labels[probabilities.index(score)]
    if label not in labels:
        return ABSTAIN
    threshold = rule["classes"]["threshold"][labels.index(label)]
    sure = _meets(score, threshold, upwards=rule["direction"] == "higher")
    return label if sure else ABSTAIN


def _chow(rule: Json, row: Row) -> Decision:
    probabilities = [row[label] for label in rule["labels"]]
    if any(map(_is_missing, probabilities)):
        return None
    _check_probabilities(probabilities)
    rows = [list(map(float, row)) for row in [*rule["costs"], rule["cost_abstain"]]]
    floors = [min(column) for column in zip(*rows, strict=True)]
    expected = [
        sum(
            p * (cost - floor)
            for p, cost, floor in zip(probabilities, costs, floors, strict=True)
        )
        for costs in rows
    ]
    least = min(expected)
    return next(
        decision
        for decision, cost in zip([*rule["labels"], ABSTAIN], expected)
        if cost <= least * (1 + 1e-12)
    )
