"""A project's own directives and roles: unknown ones, and those that the settings map to templates."""

import pytest

from tests.support import build

HOME = "Home\n====\n\n"
CARE = {"docs/guide/care.rst": ":orphan:\n\n.. _upkeep:\n\nCare\n====\n\nScale\n-----\n"}


def site_of(root, text, settings="", files=None, page="index.rst"):
    title = HOME if page.endswith(".rst") else "# Home\n\n"
    conf = "extensions = ['myst_parser', 'sphinx.ext.autodoc']"
    return build(
        root, {"refwright.toml": settings, "docs/conf.py": conf, f"docs/{page}": title + text, **(files or {})}
    )


def test_an_unknown_directive_keeps_its_argument_and_options_but_not_its_layout(tmp_path):
    text = ".. ware:: Copper pot\n   :price: 12\n   :class: Kettle\n   :col_css: col-md-4\n   :height: 150\n"
    site = site_of(tmp_path, text + "\n.. film:: https://example.org/pour.mp4\n")
    assert site.page().text == "Home ware Copper pot price: 12 class: Kettle film https://example.org/pour.mp4"
    assert "https://example.org/pour.mp4" in site.page().links
    assert site.problems == []


def test_options_that_hold_blocks_of_markup_are_read_as_blocks(tmp_path):
    text = ".. columns::\n   :left:\n      .. note:: Hot.\n   :right:\n      Pour it *very* slowly.\n"
    assert site_of(tmp_path, text).page().text == "Home Note Hot. Pour it very slowly."


def test_an_html_file_in_an_option_need_not_be_a_page(tmp_path):
    site = site_of(tmp_path, ".. chart:: Sales\n   :template: chart.html\n")
    assert (site.page().text, site.problems) == ("Home chart Sales template: chart.html", [])


def test_a_body_without_a_blank_line_before_it_stays_a_body(tmp_path):
    page = site_of(tmp_path, ".. recipe::\n   a = 1\n   b = 2\n").page()
    assert "a = 1\nb = 2" in page.html


@pytest.mark.parametrize(
    ("options", "address"),
    [
        (":header: Descaling\n:description: Use *white* vinegar.\n:button_link: guide/care.html", "guide/care.html"),
        (":card_title: Descaling\n:text: Use white vinegar.\n:url: guide/care.html#scale", "guide/care.html#scale"),
        (":what: Descaling\n:why: Use white vinegar.\n:where: https://example.org/a", "https://example.org/a"),
        (":title: Descaling\n:summary: Use white vinegar.\n:doc: guide/care", "guide/care.html"),
        (":title: Descaling\n:summary: Use white vinegar.\n:link: /guide/care.html", "guide/care.html"),
        (":title: Descaling\n:summary: Use white vinegar.\n:ref: upkeep", "guide/care.html#upkeep"),
        ("Descaling\n:link: guide/care.html\n\nUse white vinegar.", "guide/care.html"),
    ],
)
def test_a_directive_with_a_title_text_and_link_is_a_card(tmp_path, options, address):
    lead = "\n   " if options.startswith(":") else " "
    site = site_of(tmp_path, ".. tile::" + lead + options.replace("\n", "\n   "), files=CARE)
    page = site.page()
    assert page.link_texts["Descaling"] == address
    assert page.text.startswith("Home Descaling Use white vinegar.")
    assert page.html.count('class="card tile') == 1
    assert site.problems == []


def test_a_card_finds_its_page_from_its_own_folder_or_from_the_root(tmp_path):
    cards = "".join(
        f".. tile::\n   :header: {title}\n   :link: {link}\n\n"
        for title, link in (("Near", "../guide/care.html"), ("Far", "guide/care.html"))
    )
    site = site_of(tmp_path, "", files={**CARE, "docs/more/list.rst": ":orphan:\n\nList\n====\n\n" + cards})
    links = site.page("more/list").link_texts
    assert links["Near"] == links["Far"] == "../guide/care.html"


def test_consecutive_cards_form_one_grid(tmp_path):
    card = (
        ".. tile::\n   :header: A\n   :text: Some words.\n   :tags: new, short\n   :image: https://a.example/b.png\n\n"
    )
    page = site_of(tmp_path, f"{card}.. a comment\n\n{card}Between.\n\n{card}").page()
    assert (page.html.count('class="grid"'), page.html.count('class="card tile')) == (2, 3)
    assert "A Some words. new short" in page.text
    assert page.loads == []


def test_a_card_never_links_to_a_script(tmp_path):
    page = site_of(tmp_path, ".. tile::\n   :header: A\n   :link: javascript:alert(1)\n").page()
    assert page.links == ["#home"]


def test_unknown_roles_keep_text_and_addresses_and_drop_an_icon(tmp_path):
    page = site_of(tmp_path, "See :pot:`null` :shop:`the shop <https://example.org/s>` and :sku:`K12`.").page()
    assert page.text == "Home See the shop and K12."
    assert page.link_texts["the shop"] == "https://example.org/s"


TEMPLATES = '''
[directives]
Tile = """
**{{ argument }}** costs {{ options.price }}{{ options.absent }}.

{{ content }}
"""
boxed = """
.. warning::

   {{ content | indent(3) }}
"""
listed = """
.. code-block:: text

   {{ content | indent(3) }}
"""
ware = ".. autoclass:: {{ options.item }}"
within = ".. currentmodule:: {{ argument }}"

[roles]
ticket = "`ticket {{ text }} <https://example.org/t/{{ text }}>`__"
icon = ""
'''
KETTLE = '''
class Kettle:
    """Heats water, since :ticket:`7`.

    .. tile:: Lid
       :price: 3
    """
'''


def test_templates_apply_in_pages_and_docstrings(tmp_path):
    text = (
        ".. within:: kettle\n\n.. ware::\n   :item: Kettle\n\n"
        ".. tile:: Pot\n   :price: 12\n\n   A :icon:`null` *fine* one.\n\n   .. tile:: Cup\n      :price: 2\n"
    )
    site = site_of(tmp_path, text, TEMPLATES, {"kettle/__init__.py": KETTLE})
    page = site.page()
    assert "Heats water, since ticket 7. Lid costs 3. Pot costs 12. A fine one. Cup costs 2." in page.text
    assert page.link_texts["ticket 7"] == "https://example.org/t/7"
    assert "kettle.Kettle" in page.ids
    assert site.problems == []


def test_in_myst_the_content_stays_markdown(tmp_path):
    text = (
        "```{boxed}\nSee [care](guide/care.rst)\nand {ticket}`4`.\n\n- `one`\n```\n\n```{listed}\n[a](b)\n```\n\n"
        "```{eval-rst}\n.. boxed::\n\n   `Shop <https://example.org/s>`__\n```\n"
    )
    site = site_of(tmp_path, text, TEMPLATES, CARE, page="index.md")
    page = site.page()
    assert page.text == "Home Warning See care and ticket 4. one [a](b) Warning Shop"
    assert page.link_texts["care"] == "guide/care.html"
    assert site.problems == []


def test_a_template_replaces_a_built_in_name_and_may_use_it(tmp_path):
    settings = """
    [directives]
    note = ".. note:: Mind: {{ content }}"
    image = "(a picture of {{ argument }})"
    [roles]
    class = "the class :class:`{{ text }}`"
    """
    site = site_of(tmp_path, ".. note:: Hot.\n\n.. image:: pot.png\n\nUse :py:class:`Pot`.", settings)
    assert site.page().text == "Home Note Mind: Hot. (a picture of pot.png) Use the class Pot."
    assert site.problems == []


def test_a_mapped_directive_can_define_a_substitution(tmp_path):
    page = site_of(tmp_path, ".. |x| loud:: pot\n\nA |x| here.", '[directives]\nloud = "**{{ argument }}**"').page()
    assert "<p>A <strong>pot</strong> here.</p>" in page.html


def test_a_changed_template_changes_a_cached_page(tmp_path):
    assert site_of(tmp_path, ".. note:: Hot.").page().text == "Home Note Hot."
    assert site_of(tmp_path, ".. note:: Hot.", '[directives]\nnote = "Cold."').page().text == "Home Cold."


@pytest.mark.parametrize(
    ("template", "words"),
    [
        ("{{ argument.nope() }}", "cannot be rendered"),
        ("{{ argument.__class__.__mro__ }}", "cannot be rendered"),
        (".. tile::", "uses itself"),
        (".. tile::\\n\\n.. tile::\\n\\n.. tile::", "uses itself"),
        ("{% for a in range(99999) %}{% for b in range(99999) %}x{% endfor %}{% endfor %}", "limit"),
    ],
)
def test_a_failing_template_is_reported_where_it_is_used(tmp_path, template, words):
    site = site_of(tmp_path, "Before.\n\n.. tile:: a\n\nAfter.", f'[directives]\ntile = "{template}"')
    (problem,) = site.problems
    assert problem.startswith("docs/index.rst:6:1: bad-markup") and words in problem
    assert site.page().text == "Home Before. The content of “tile” is not shown. After."


def test_faults_in_the_output_and_an_endless_role_are_placed_at_the_use(tmp_path):
    settings = '[directives]\ntile = ".. include:: gone.rst"\n[roles]\nloop = ":loop:`{{ text }}`"'
    site = site_of(tmp_path, ".. tile::\n\nA :loop:`word`.", settings)
    assert [problem.split(": ")[0] for problem in site.problems] == ["docs/index.rst:4:1", "docs/index.rst:6:3"]
    assert site.page().text.endswith("A word.")
