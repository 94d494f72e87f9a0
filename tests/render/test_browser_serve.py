"""A page under ``serve``: its list of problems, and what a reload keeps."""

import pytest
from playwright.sync_api import expect

from serving import Served

FILLER = "\n\n".join(f"Paragraph {number}." for number in range(60))
GUIDE = f"""Guide
=====

First words.

Part
----

.. dropdown:: Stays shut

   Unseen.

.. dropdown:: Opened

   .. tab:: One

      Short.

   .. tab:: Two

{FILLER.replace("Paragraph", "      Paragraph")}
"""
EDITED = GUIDE.replace("First words.", "Second words.").replace("Part\n----", "Part\n----\n\n.. dropdown:: New\n\n   X")


@pytest.fixture
def served(tmp_path):
    files = {
        "pkg/__init__.py": 'def f():\n    "See :func:`pkg.old`."',
        "docs/index.rst": "Home\n====\n\n.. toctree::\n\n   guide",
        "docs/guide.rst": GUIDE,
    }
    running = Served(tmp_path / "project", files)
    running.guide = f"http://127.0.0.1:{running.port}/guide.html#part"
    yield running
    running.stop()


@pytest.fixture
def page(browser, served):
    with browser.new_context() as context:
        opened = context.new_page()
        opened.goto(served.guide)
        yield opened


def test_the_page_lists_the_current_problems(served, page):
    problems = page.locator("#rw-problems")
    expect(problems.locator("summary")).to_have_text("1 problem")
    expect(problems.locator("li")).to_be_hidden()

    served.save("docs/guide.rst", GUIDE + "\nSee :doc:`a <\\<b>`.")
    expect(problems.locator("summary")).to_have_text("2 problems")
    expect(problems.locator("li").first).to_be_visible()
    expect(problems.locator("li")).to_contain_text(["docs/guide.rst:", "pkg/__init__.py:2"])

    served.save("refwright.toml", "title = ")
    expect(problems).to_contain_text("The build failed")
    expect(problems.locator("li")).to_contain_text("refwright.toml")
    expect(page.locator("h1")).to_have_text("Guide")

    for name, text in (("refwright.toml", ""), ("docs/guide.rst", GUIDE), ("pkg/__init__.py", "def f(): ...")):
        served.save(name, text)
    expect(problems).to_have_count(0)


def test_a_reload_keeps_folds_tabs_and_the_place(served, page):
    page.get_by_text("Opened").click()
    page.get_by_text("Two", exact=True).click()
    page.get_by_role("button", name="Pages under pkg").click()
    sidebar = page.locator("#rw-tree a").all_inner_texts()
    page.evaluate("scrollTo(0, 1200)")
    served.save("docs/guide.rst", EDITED)
    expect(page.get_by_text("Second words.")).to_be_attached()
    page.wait_for_load_state()
    expect(page.locator("article details[open] > summary")).to_have_text(["Opened"])
    expect(page.get_by_text("Paragraph 59.")).to_be_visible()
    expect(page.locator("#rw-tree a")).to_have_text(sidebar)
    assert page.evaluate("scrollY") == 1200


def test_a_reload_in_firefox(served, firefox):
    from marionette_driver import Wait

    firefox.navigate(served.guide)
    firefox.find_element("xpath", "//summary[.='Opened']").click()
    firefox.find_element("xpath", "//label[.='Two']").click()
    firefox.execute_script("window.scrollTo(0, 1200)")
    served.save("docs/guide.rst", EDITED)
    is_reloaded = "return document.readyState === 'complete' && document.body.textContent.includes('Second words.')"
    Wait(firefox, timeout=30, ignored_exceptions=Exception).until(lambda driver: driver.execute_script(is_reloaded))
    assert firefox.find_element("css selector", "article details[open] > summary").text == "Opened"
    assert firefox.execute_script("return window.scrollY") == 1200
