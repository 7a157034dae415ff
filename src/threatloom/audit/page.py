"""One self-contained HTML page: no script, and nothing fetched."""

from html import escape

from threatloom.audit.compare import Comparison
from threatloom.audit.matchers import PROTOCOLS
from threatloom.audit.tables import Result, Table, stability, tables

_STYLE = """
body { font: 15px/1.5 system-ui, sans-serif; color: #1c2430; background: #fff;
  max-width: 70rem; margin: 2rem auto; padding: 0 1rem }
h2 { font-size: 1.1rem; margin: 2.2rem 0 .5rem } p { color: #55606e; margin: .4rem 0 }
section { overflow-x: auto } table { border-collapse: collapse; font-variant-numeric: tabular-nums }
th, td { padding: .25rem .6rem; text-align: left; border-bottom: 1px solid #e2e6ec }
thead th { font-size: .85rem; vertical-align: bottom }
.matrix td { text-align: center; min-width: 1.6rem; border: 2px solid #fff }
.matrix thead th { writing-mode: vertical-rl; rotate: 180deg; vertical-align: middle; border: 0 }
.matrix .reverses { outline: 2px solid #1c2430; outline-offset: -3px; font-weight: 700 }
svg { width: 100%; max-width: 56rem; font-size: 13px } svg line { stroke: #e2e6ec }
svg .range { stroke: #aab4c2; stroke-width: 3 } .key { white-space: nowrap; margin-right: .8rem }
"""
_COLOURS = (
    "#111 #d55e00 #e69f00 #b8a400 #56b4e9 #0072b2 #5b3fa8 #009e73 #cc79a7 #7a4b1e #888 #2aa #a22"
).split()
_LEFT, _WIDTH, _ROW = 190, 660, 28


def render(result: Result) -> str:
    sections = [_table(table) for table in tables(result, detailed=True)]
    if isinstance(result, Comparison) and result.matchers:
        figures = [_range_plot(result), *([_matrix(result)] if result.orderings else [])]
        sections[1:1] = figures
        legend = [(label, PROTOCOLS[name][1]) for name, label in result.matchers.items()]
        legend += [(name, f"not run: {cause}") for name, cause in result.skipped.items()]
        sections.append(_table(Table("Matchers", ("Name/version", "A match needs"), list(legend))))
    return (
        '<!doctype html><html lang="en"><meta charset="utf-8">'
        '<meta name="viewport" content="width=device-width, initial-scale=1">'
        f"<title>Threatloom audit</title><style>{_STYLE}</style>"
        f"<h1>Threatloom audit</h1>{''.join(sections)}</html>\n"
    )


def _section(title: str, body: str, note: str) -> str:
    return f"<section><h2>{escape(title)}</h2>{body}<p>{escape(note)}</p></section>\n"


def _cells(tag: str, texts: tuple[str, ...]) -> str:
    return "<tr>" + "".join(f"<{tag}>{escape(text)}</{tag}>" for text in texts) + "</tr>"


def _table(table: Table) -> str:
    rows = "".join(_cells("td", row) for row in table.rows)
    body = f"<table><thead>{_cells('th', table.columns)}</thead>{rows}</table>"
    return _section(table.title, body, table.note)


def _range_plot(result: Comparison) -> str:
    height = _ROW * (len(result.f1) + 1)
    colours = dict(zip(result.matchers, _COLOURS, strict=False))

    def x(f1: float) -> str:
        return f"{_LEFT + _WIDTH * f1:.1f}"

    marks = [
        f'<line x1="{x(n / 5)}" x2="{x(n / 5)}" y1="10" y2="{height - 10}"/>'
        f'<text x="{x(n / 5)}" y="{height + 6}" text-anchor="middle">{n / 5:.1f}</text>'
        for n in range(6)
    ]
    for row, (name, scores) in enumerate(result.f1.items(), start=1):
        y, (low, high) = row * _ROW, result.ranges[name]
        marks.append(f'<text x="{_LEFT - 14}" y="{y + 4}" text-anchor="end">{escape(name)}</text>')
        marks.append(f'<line class="range" x1="{x(low)}" x2="{x(high)}" y1="{y}" y2="{y}"/>')
        marks += (
            f'<circle cx="{x(f1)}" cy="{y}" r="5" fill="{colours[protocol]}">'
            f"<title>{escape(result.matchers[protocol])}: {f1:.3f}</title></circle>"
            for protocol, f1 in scores.items()
        )
    key = " ".join(
        f'<span class="key"><span style="color:{colours[name]}">●</span> {escape(label)}</span>'
        for name, label in result.matchers.items()
    )
    plot = (
        f'<svg role="img" aria-label="F1 by system and protocol" '
        f'viewBox="0 0 {_LEFT + _WIDTH + 20} {height + 14}">{"".join(marks)}</svg><p>{key}</p>'
    )
    return _section("Range of F1", plot, "The predictions are fixed; only the matcher changes.")


def _matrix(result: Comparison) -> str:
    cells = {}
    for ordering in result.orderings:
        for pair, wins, losses in (
            ((ordering.first, ordering.second), ordering.ahead, ordering.behind),
            ((ordering.second, ordering.first), ordering.behind, ordering.ahead),
        ):
            lead = (len(wins) - len(losses)) / len(result.matchers)
            shade = f"hsl({205 if lead > 0 else 25} 70% {100 - 22 * abs(lead):.0f}%)"
            cells[pair] = (
                f'<td class="{"reverses" * ordering.reverses}" style="background:{shade}" '
                f'title="{escape(", ".join(wins))}">{len(wins)}</td>'
            )
    rows = "".join(
        f"<tr><th>{escape(a)}</th>{''.join(cells.get((a, b), '<td></td>') for b in result.f1)}</tr>"
        for a in result.f1
    )
    body = f'<table class="matrix"><thead>{_cells("th", ("", *result.f1))}</thead>{rows}</table>'
    note = "Each cell counts the protocols under which its row beats its column. Outlined: "
    return _section("Pairwise orderings", body, note + stability(result))
