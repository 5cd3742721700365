#!/usr/bin/env python3
"""Rewrites the figures in the docs from the CSV of one full run of the benchmark.

    ./dev bench --csv build/bench.csv && bench/publish.py build/bench.csv

In docs/performance.md and README.md, what lies between <!-- table NAME --> and <!-- end --> is
replaced by that table: one that this script makes, or else the benchmark's own. Every mean that
the benchmark reports finds its way into "means" or "cost-means" with no change here.
"""

import argparse
import csv
import re
import sys
from pathlib import Path

Row = dict[str, str]
Table = list[Row]
Tables = dict[str, Table]

ROOT = Path(__file__).resolve().parent.parent
PAGES = [ROOT / "docs" / "performance.md", ROOT / "README.md"]
REGION = re.compile(r"(<!-- table ([\w-]+) -->\n).*?(<!-- end -->)", re.DOTALL)

# Each of the README's rows shows the least of these means, over all the peers.
HEADLINES = {
    "One ground query": ["Ground"],
    "Batched heights of nearby points": ["Heights in patches", "Heights in a raster"],
    "Closest ray": ["Closest-hit ray"],
    "Capsule sweep": ["Capsule sweep of 0.1 m", "Capsule sweep of 5 m"],
    "Character step": ["Character step"],
    "Building": ["Build"],
    "Memory": ["Memory"],
}

# The benchmark's tables that hold foothold's own times, and the meshes that stand for the rest.
TIMES = {
    "Ground with its normal": ["ground", "grid-ground"],
    "A height in a batch, at random": ["heights", "grid-heights"],
    "A height in a patch": ["patches", "grid-patches"],
    "Closest ray": ["closest-ray"],
    "Capsule sweep of 5 m": ["long-sweep"],
    "Box sweep of 5 m": ["long-box-sweep"],
    "Capsule overlap": ["overlap"],
}
SAMPLE_MESHES = ["terrain_32k", "terrain_2m", "dungeon", "zdm2", "jacksboro"]


def read_tables(path: Path) -> Tables:
    """A row starts where its table's first column comes round again."""
    tables: Tables = {}
    with path.open(newline="", encoding="utf-8") as file:
        for cell in csv.DictReader(file):
            table = tables.setdefault(cell["table"], [])
            if not table or cell["column"] in table[-1]:
                table.append({})
            table[-1][cell["column"]] = cell["value"]
    return tables


def column_by(table: Table, key: str, column: str) -> Row:
    return {row[key]: row[column] for row in table}


def headline(speeds: Table) -> Table:
    table = []
    for name, works in HEADLINES.items():
        rows = [row for row in speeds if row["mean"] and row["work"].split(" / ")[0] in works]
        if not rows:
            raise KeyError(name)
        table.append({"work": name, "soups": "", "grids": ""})
        # The least comes last, and so is the one that stays.
        for row in sorted(rows, key=lambda row: -float(row["mean"])):
            peer = row["work"].split(" / ")[1]
            notes = [f"{key} {row[key]}" for key in ("worst", "held out") if row.get(key)]
            table[-1][row["on"]] = f"{row['mean']}× {peer} ({', '.join(notes)})"
    return table


def side_by_side(means: Table) -> Table:
    """One row for each work, with the grids beside the other meshes."""
    columns = ["soups", "worst soup", "held-out soups", "grids", "worst grid", "held-out grid"]
    works: dict[str, Row] = {}
    for row in means:
        cells = works.setdefault(row["work"], {"work": row["work"], **dict.fromkeys(columns, "")})
        worst = f"{row['worst']} {row['worst on']}".strip()
        group = columns[3:] if row["on"] == "grids" else columns[:3]
        cells.update(zip(group, [row["mean"], worst, row.get("held out", "")]))
    return list(works.values())


def times(tables: Tables) -> Table:
    def sample(name: str, by_mesh: Row) -> Row:
        return {"": name, **{mesh: by_mesh.get(mesh, "") for mesh in SAMPLE_MESHES}}

    def ours(*names: str) -> Row:
        return column_by([row for name in names for row in tables[name]], "mesh", "foothold")

    triangles = column_by(tables["memory"], "mesh", "triangles")
    restores = {row["mesh"]: row["Jolt"] for row in tables["load"] if "Jolt" in row}
    steps = [row for row in tables["characters"] if row["controller"] == "foothold"]
    return [
        sample("Triangles", {mesh: f"{int(triangles[mesh]):,}" for mesh in SAMPLE_MESHES}),
        sample("Bytes a triangle", ours("memory")),
        sample("Building, ms", ours("build")),
        sample("Loading it baked, ms", ours("load")),
        sample("Jolt's restore, ms", restores),
        *(sample(f"{name}, ns", ours(*sources)) for name, sources in TIMES.items()),
        sample("Character step, ns", column_by(steps, "mesh", "step")),
        sample("Its 99.9th percentile, ns", column_by(steps, "mesh", "99.9th percentile")),
    ]


def leak_totals(leaks: Table) -> Table:
    columns = [column for column in leaks[0] if column != "mesh"]
    return [{column: f"{sum(int(row[column]) for row in leaks):,}" for column in columns}]


def markdown(table: Table) -> str:
    columns = list(table[0])
    numeric = [all(re.fullmatch(r"[\d.,]*", row[column]) for row in table) for column in columns]
    rule = ["--:" if is_numeric else "---" for is_numeric in numeric]
    body = [[row[column].replace("*", r"\*") for column in columns] for row in table]
    return "".join(f"| {' | '.join(line)} |\n" for line in [columns, rule, *body])


def render(tables: Tables) -> dict[Path, str]:
    setup = column_by(tables["setup"], "part", "detail")
    if not setup["run"].startswith("full"):
        raise KeyError("the queries that --quick leaves out")
    for peer in ("Embree", "Jolt"):
        if peer not in setup:
            raise KeyError(peer)
    tables = {
        **tables,
        "headline": headline(tables["speeds"]),
        "means": side_by_side(tables["speeds"]),
        "cost-means": side_by_side(tables["costs"]),
        "times": times(tables),
        "leak-totals": leak_totals(tables["leaks"]),
    }

    def fill(region: re.Match[str]) -> str:
        opening, name, closing = region.groups()
        return opening + markdown(tables[name]) + closing

    return {page: REGION.sub(fill, page.read_text("utf-8")) for page in PAGES}


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("csv", type=Path, help="written by a full run")
    path: Path = parser.parse_args().csv
    try:
        files = render(read_tables(path))
    except OSError as error:
        sys.exit(str(error))
    except KeyError as missing:
        sys.exit(f"{path} lacks {missing}: the docs need a full run with Embree, Jolt and levels")
    for file, text in files.items():
        file.write_text(text, "utf-8")
        print(f"Wrote {file.relative_to(ROOT)}")


if __name__ == "__main__":
    main()
