#!/usr/bin/env python3
"""Rewrites the figures in the docs, and their chart, from the benchmark's CSV.

    ./dev bench --csv build/bench.csv && bench/publish.py build/bench.csv

In docs/performance.md and README.md, what lies between <!-- table NAME --> and <!-- end --> is
replaced by that table. <!-- table NAME: A, B --> keeps only the columns A and B.
"""

import argparse
import csv
import math
import re
import sys
from html import escape
from pathlib import Path

Row = dict[str, str]
Table = list[Row]

ROOT = Path(__file__).resolve().parent.parent
PAGES = [ROOT / "docs" / "performance.md", ROOT / "README.md"]
CHART = ROOT / "docs" / "performance.svg"
REGION = re.compile(r"(<!-- table ([\w-]+)(?:: ([^>]+?))? -->\n).*?(<!-- end -->)", re.DOTALL)

WIDTH, LEFT, RIGHT, TOP, ROW_HEIGHT = 820, 290, 60, 76, 26
INK, FAINT, AHEAD, BEHIND = "#1f2328", "#d8dee4", "#7fb2e5", "#f0a868"


def read_tables(path: Path) -> dict[str, Table]:
    """A row starts where its table's first column comes round again."""
    tables: dict[str, Table] = {}
    with path.open(newline="", encoding="utf-8") as file:
        for cell in csv.DictReader(file):
            table = tables.setdefault(cell["table"], [])
            if not table or cell["column"] in table[-1]:
                table.append({})
            table[-1][cell["column"]] = cell["value"]
    return tables


def is_numeric(table: Table, column: str) -> bool:
    return all(re.fullmatch(r"[\d.]*", row[column]) for row in table)


def markdown(table: Table, columns: list[str]) -> str:
    rule = ["--:" if is_numeric(table, column) else "---" for column in columns]
    body = [[row[column].replace("*", r"\*") for column in columns] for row in table]
    return "".join(f"| {' | '.join(line)} |\n" for line in [columns, rule, *body])


def fill_regions(text: str, tables: dict[str, Table]) -> str:
    def fill(region: re.Match[str]) -> str:
        opening, name, chosen, closing = region.groups()
        columns = chosen.split(", ") if chosen else list(tables[name][0])
        return opening + markdown(tables[name], columns) + closing

    return REGION.sub(fill, text)


def label(x: float, y: float, text: str, anchor: str = "start") -> str:
    return f'<text x="{x:.0f}" y="{y:.0f}" text-anchor="{anchor}">{escape(text)}</text>'


def vertical_line(x: float, top: float, bottom: float, colour: str) -> str:
    return f'<path d="M{x:.1f} {top:.0f}V{bottom:.0f}" stroke="{colour}" stroke-width="1.5"/>'


def ring(x: float, y: float) -> str:
    return f'<circle cx="{x:.1f}" cy="{y:.0f}" r="4" fill="white" stroke="{INK}"/>'


class Chart:
    """Bars from 1, where foothold is level with the peer, on a scale of doublings."""

    def __init__(self, speeds: Table) -> None:
        self.rows = [row for row in speeds if row["mean"]]
        columns = ("mean", "held out")
        values = [float(row[key]) for row in self.rows for key in columns if row.get(key)]
        self.low = math.floor(math.log2(min(1.0, *values)))
        self.high = math.ceil(math.log2(max(2.0, *values)))
        self.bottom = TOP + ROW_HEIGHT * len(self.rows)

    def x(self, speed: float) -> float:
        share = (math.log2(speed) - self.low) / (self.high - self.low)
        return LEFT + share * (WIDTH - LEFT - RIGHT - 20)

    def axis(self) -> list[str]:
        parts = []
        for power in range(self.low, self.high + 1):
            x = self.x(2.0**power)
            parts.append(vertical_line(x, TOP, self.bottom, FAINT))
            parts.append(label(x, self.bottom + 18, f"{2.0**power:g}×", "middle"))
        return parts

    def legend(self) -> list[str]:
        return [
            label(16, 28, "foothold's speed over the peer's: geometric means over the meshes"),
            ring(LEFT, 54),
            label(LEFT + 12, 58, "held out"),
        ]

    def bar(self, row: Row, y: float) -> list[str]:
        mean = float(row["mean"])
        start, end = sorted([self.x(1), self.x(mean)])
        colour = AHEAD if mean >= 1 else BEHIND
        return [
            label(LEFT - 14, y + 4, row["work"], "end"),
            f'<path d="M{start:.1f} {y:.0f}H{end:.1f}" stroke="{colour}" stroke-width="16"/>',
            *([ring(self.x(float(row["held out"])), y)] if row.get("held out") else []),
            label(WIDTH - 16, y + 4, f"{row['mean']}×", "end"),
        ]

    def svg(self) -> str:
        parts = [
            f'<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{self.bottom + 32}" '
            f'font-family="Helvetica, Arial, sans-serif" font-size="13" fill="{INK}">',
            '<rect width="100%" height="100%" fill="white"/>',
            *self.legend(),
            *self.axis(),
        ]
        for index, row in enumerate(self.rows):
            parts += self.bar(row, TOP + ROW_HEIGHT * (index + 0.5))
        return "\n".join([*parts, "</svg>\n"])


def render(tables: dict[str, Table]) -> dict[Path, str]:
    files = {page: fill_regions(page.read_text("utf-8"), tables) for page in PAGES if page.exists()}
    return {**files, CHART: Chart(tables["speeds"]).svg()}


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("csv", type=Path, help="written by a full run with both peers")
    path: Path = parser.parse_args().csv
    try:
        files = render(read_tables(path))
    except OSError as error:
        sys.exit(str(error))
    except KeyError as missing:
        sys.exit(f"{path} lacks {missing}: the docs need a full run with both peers")
    for file, text in files.items():
        file.write_text(text, "utf-8")
        print(f"Wrote {file.relative_to(ROOT)}")


if __name__ == "__main__":
    main()
