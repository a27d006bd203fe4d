"""One HTML file that needs nothing else: scores, plots, a heat map by type, and disputed sentences."""

from collections.abc import Sequence
from importlib.metadata import version

from jinja2 import Environment, PackageLoader, StrictUndefined, Template

from emendo.studies import plots, tables
from emendo.studies.comparison import Comparison
from emendo.studies.differences import disagreements


def template(name: str) -> Template:
    environment = Environment(
        loader=PackageLoader("emendo.studies"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.policies["json.dumps_kwargs"] = {"ensure_ascii": False, "separators": (",", ":")}
    environment.filters["percent"] = tables.percent
    return environment.get_template(name)


def render_report(
    comparisons: Sequence[Comparison], title: str = "Comparison of systems", sentences: bool = True
) -> str:
    """A page with a section for each comparison. Without `sentences` it quotes nothing from the test sets."""
    return template("report.html").render(
        title=title,
        version=version("emendo"),
        sections=[(each, list(disagreements(each)) if sentences else []) for each in comparisons],
        plots=plots,
        tables=tables,
    )
