"""The scripts and the layout of the C++ and operator pages, in a real Chromium."""

import pytest
from playwright.sync_api import expect

SCHEMA = 'ONNX_%sOPERATOR_SET_SCHEMA(%s, 1, OpSchema().SetDoc("%s"));\n'
FILES = {
    "refwright.toml": "coverage-page = true",
    "a_package_with_a_long_name/and_a_module_whose_name_is_longer_still.py": "def f(): ...",
    "a_package_with_a_long_name/__init__.py": "",
    "ops/all.cc": SCHEMA % ("", "Average", "Needs no pad.")
    + SCHEMA % ("", "CenterCropPad", "Has_a_word_that_is_too_long_for_the_screen_of_any_phone_at_all.")
    + SCHEMA % ("", "Relu", "")
    + SCHEMA % ("PREVIEW_TRAINING_", "Pad", f"Grows by ${'+'.join('abcdefghijklmnopqrstuvwxyz')}$."),
    "include/a.h": """
        struct Box {};
        namespace lib {
        template <class T> void fill(T value);
        void pack(Box box);
        void pack_all();
        Box operator+(Box a, Box b);
        enum class Mode { fast };
        }
        extern "C" int lib_start();
    """,
}


def test_the_filter_ranks_names_first_and_survives_back(visit):
    page = visit("operators/index.html")
    names = page.locator(".summary tr:visible th")
    page.get_by_placeholder("Filter").fill("pad")
    expect(names).to_have_text(["Pad", "CenterCropPad", "Average"])
    names.first.get_by_role("link").click()
    expect(page.locator("h1")).to_have_text("Pad")
    page.go_back()
    expect(names).to_have_text(["Pad", "CenterCropPad", "Average"])
    page.get_by_placeholder("Filter").fill("")
    expect(names).to_have_text(["Average", "CenterCropPad", "Relu", "Pad"])


@pytest.mark.parametrize("width", [360, 1280])
@pytest.mark.parametrize("path", ["operators/index.html", "coverage.html"])
def test_tables_fit_the_window(visit, path, width):
    page = visit(path, viewport={"width": width, "height": 700})
    assert page.evaluate("document.documentElement.scrollWidth") == width
    assert page.locator(".scroll").evaluate_all("boxes => boxes.every(box => box.scrollWidth <= box.clientWidth)")


def test_the_coverage_page_links_operators_and_cpp(visit):
    page = visit("coverage.html")
    expect(page.locator("article a[href$='Relu.html#Relu']")).to_have_count(1)
    expect(page.locator("article a[href$='#lib::pack']")).to_have_count(1)


@pytest.mark.parametrize(
    ("address", "anchor"),
    [
        ("lib.html#_CPPv4N3lib4packE3Box", "lib::pack"),
        ("lib.html#_CPPv4N3lib8pack_allEv", "lib::pack_all"),
        ("lib.html#_CPPv4I0EN3lib4fillEv1T", "lib::fill"),
        ("lib.html#_CPPv4N3libplE3Box3Box", "lib::operator-plus"),
        ("lib.html#_CPPv4N3lib4Mode4fastE", "lib::Mode::fast"),
        ("index.html#_CPPv49lib_startv", "lib_start"),
        ("index.html#c.lib_start", "lib_start"),
    ],
)
def test_a_mangled_anchor_leads_to_its_entry(visit, address, anchor):
    expect(visit(f"cpp/{address}").locator(":target")).to_have_id(anchor)
