"""Writing an export to a file."""

from collections.abc import Callable, Sequence
from pathlib import Path

from tracker.files.disk import write_whole
from tracker.journal.view import View
from tracker.model.errors import Refusal
from tracker.model.text import listing, quoted
from tracker.reports import html, log_formats
from tracker.reports.selection import Selection

__all__ = ["ENDINGS", "Selection", "export_log", "export_sheets", "export_write_up"]

ENDINGS: dict[str, Callable[[View, Selection], str]] = {
    ".html": html.report,
    ".md": log_formats.as_markdown,
    ".txt": log_formats.as_text,
    ".csv": log_formats.as_csv,
    ".json": log_formats.as_json,
}


def export_log(view: View, out: Path, selection: Selection, *, overwrite: bool = False) -> None:
    _require_free(out, overwrite)
    render = ENDINGS.get(out.suffix.lower())
    if render is None:
        raise Refusal(f"An export's name must end in {listing(ENDINGS, 'or')}, not {quoted(out.suffix or out.name)}.")
    write_whole(out, render(view, selection).encode(), overwrite=overwrite)


def export_sheets(
    view: View, out: Path, *, paper: str = "", player: str | None = None, overwrite: bool = False
) -> None:
    _require_free(out, overwrite)
    if out.suffix.lower() != ".html":
        raise Refusal("Record sheets are a web page: give a name that ends in .html, and print it from a browser.")
    write_whole(out, html.sheets(view, paper, player).encode(), overwrite=overwrite)


def export_write_up(games: Sequence[tuple[Path, View]], out: Path, *, overwrite: bool = False) -> None:
    from tracker.reports import write_up

    render = write_up.ENDINGS.get(out.suffix.lower())
    if render is None:
        problem = f"must end in {listing(write_up.ENDINGS, 'or')}, not {quoted(out.suffix or out.name)}"
        raise Refusal(f"The last name is the write-up's, and {problem}.")
    _require_free(out, overwrite)
    write_whole(out, render(write_up.WriteUp(games)).encode(), overwrite=overwrite)


def _require_free(out: Path, overwrite: bool) -> None:
    if out.is_file() and not overwrite:
        raise Refusal(f"{out} exists already. Choose another name, or ask to replace it (--force).")
