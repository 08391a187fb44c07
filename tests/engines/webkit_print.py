"""webkit_print.py URL OUT.pdf a4|letter, for Debian's own Python. WebKit's WebDriver has no command to print."""

import sys
from pathlib import Path

import gi

gi.require_versions({"Gtk": "3.0", "WebKit2": "4.1"})
from gi.repository import Gtk, WebKit2  # noqa: E402


def print_once_loaded(view, event):
    if event != WebKit2.LoadEvent.FINISHED:
        return
    settings, setup = Gtk.PrintSettings(), Gtk.PageSetup()
    settings.set_printer("Print to File")
    settings.set(Gtk.PRINT_SETTINGS_OUTPUT_URI, Path(out).resolve().as_uri())
    setup.set_paper_size(Gtk.PaperSize.new({"a4": Gtk.PAPER_NAME_A4, "letter": Gtk.PAPER_NAME_LETTER}[paper]))
    # It takes neither the paper nor the margins from @page.
    for side in ("top", "right", "bottom", "left"):
        getattr(setup, f"set_{side}_margin")(11, Gtk.Unit.MM)
    view.job = WebKit2.PrintOperation(web_view=view, print_settings=settings, page_setup=setup)
    view.job.connect("failed", lambda _, error: sys.exit(error.message))
    view.job.connect("finished", Gtk.main_quit)
    view.job.print_()


url, out, paper = sys.argv[1:]
view, window = WebKit2.WebView(is_ephemeral=True), Gtk.OffscreenWindow()
window.add(view)
window.show_all()
view.connect("load-changed", print_once_loaded)
view.load_uri(url)
Gtk.main()
