"""Hold rule files against their schema, and read_rule.py against predict().

Usage: check.py FOLDER, where FOLDER is what check.R wrote.
"""

import json
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from jsonschema import Draft202012Validator
from read_rule import ABSTAIN, decide, decide_set, read_rule

ROOT = Path(__file__).resolve().parents[2]
REMOVED = object()

# A good file, the path to one of its values, and what spoils it.
DAMAGE: list[tuple[str, list[str | int], Any]] = [
    ("reliable", ["format"], "other"),
    ("reliable", ["version"], 2),
    ("reliable", ["version"], 4),
    ("reliable", ["stacked"], REMOVED),
    ("reliable", ["zones"], REMOVED),
    ("reliable", ["direction"], "up"),
    ("reliable", ["zones", "pos", "threshold"], "1.5"),
    ("randomised", ["zones", "neg", "chance"], "half"),
    ("randomised", ["zones", "neg", "chance"], 1.5),
    ("randomised", ["zones", "neg", "chance"], None),
    ("reliable", ["counts", "tp"], -1),
    ("reliable", ["conditions", "cost_fp"], "Inf"),
    ("reliable", ["goal", "confidence"], 95),
    ("cascade", ["stages", 0, "abstention_alone"], 2),
    ("precision", ["classes", "right", 0], -1),
    ("clustered", ["kind"], "cascade"),
    ("cascade", ["stages", 0, "thresholds"], REMOVED),
    ("precision", ["classes", "threshold", 0], True),
    ("precision", ["classes", "status", 0], "fine"),
    ("accuracy", ["certificate", "approximate"], ["roughly"]),
    ("chow", ["costs", 0], 1),
    ("key_date", ["key", 0, "type"], "week"),
    ("key_text", ["members", 0, "zones", "neg"], REMOVED),
]


def load(path: Path) -> Any:
    return json.loads(path.read_text(encoding="utf-8"))


def damaged(rule: Any, path: list[str | int], value: Any) -> Any:
    parent = rule
    for step in path[:-1]:
        parent = parent[step]
    if value is REMOVED:
        del parent[path[-1]]
    else:
        parent[path[-1]] = value
    return rule


def differences(path: Path, cases: Any) -> Iterator[str]:
    rule = read_rule(path)
    for i, u in enumerate(cases["u"]):
        row = {name: values[i] for name, values in cases["rows"].items()}
        if rule["kind"] == "set":
            ours = decide_set(rule, row, u)
        else:
            ours = {None: decide(rule, row, u)}
        theirs = {
            one["model"]: ABSTAIN if one["abstains"][i] else one["labels"][i]
            for one in cases["decisions"]
        }
        if ours != theirs:
            yield f"{path.name}: R gives {theirs} and Python {ours} for {row}"


def main(folder: Path) -> int:
    schema = load(ROOT / "inst/schema/rule.json")
    Draft202012Validator.check_schema(schema)
    validator = Draft202012Validator(schema)
    files = sorted((folder / "rules").glob("*.json"))
    failures: list[str] = []
    rows = 0
    for path in files:
        # The schema is that of the newest version.
        is_old = path.name.startswith("released_")
        if not is_old and not validator.is_valid(load(path)):
            failures.append(f"{path.name} does not fit the schema")
        cases = load(folder / "cases" / path.name)
        rows += len(cases["u"])
        failures.extend(list(differences(path, cases))[:3])
    for name, where, value in DAMAGE:
        good = load(folder / "rules" / f"{name}.json")
        if validator.is_valid(damaged(good, where, value)):
            failures.append(f"{name}.json fits the schema with {where} damaged")
    for failure in failures:
        print(failure)
    print(
        f"{len(files)} files, {rows} rows, {len(DAMAGE)} damaged files: "
        f"{len(failures)} failures"
    )
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1])))
