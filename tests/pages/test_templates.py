"""A template gives what Jinja would, or is stopped at a limit."""

import pytest
from jinja2 import DictLoader, Environment

from refwright.pages.templates import TemplateFailed, TemplateSource, render_template
from refwright.source.text import Position

from support import build

OTHERS = {
    "base": "<{% block body %}base{% endblock %}>",
    "macros": "{% macro twice(x) %}{{ x }}{{ x }}{% endmacro %}",
    "tree": "{% if n %}{% with n = n - 1 %}{% include 'tree' %}{% include 'tree' %}{% endwith %}{% endif %}",
}
VALUES = {"names": [f"member_{number}" for number in range(1500)], "n": 60}


def render(text):
    sources = {name: TemplateSource(source, name) for name, source in (OTHERS | {"main": text}).items()}
    return render_template(["main"], VALUES, load=sources.get, used_at=Position("index.rst")).value


@pytest.mark.parametrize(
    "text",
    [
        "{% for name in names %}{% if name not in names[:0] and name in names %}{{ name }}{% endif %}{% endfor %}",
        "{% set ns = namespace(all=[]) %}{% for a in names %}{% set ns.all = ns.all + [a] %}{% endfor %}{{ ns.all }}",
        "{% set ns = namespace(all='') %}{% for a in names %}{% set ns.all = ns.all ~ a %}{% endfor %}{{ ns.all }}",
        "{% extends 'base' %}{% block body %}{{ super() }}!{% endblock %}",
        "{% from 'macros' import twice %}{{ twice(names | length) }}{% include ['absent', 'base'] %}",
        "{% macro m() %}{{ caller(1) }}{% endmacro %}{% call(x) m() %}{{ x + 1 }}{% endcall %}",
        "{{ names | map('upper') | select('in', ['MEMBER_1']) | join(', ') | replace('_', ' ') | center(20) }}",
        "{% filter indent(2) %}a\nb{% endfilter %}{% set x | upper %}c{% endset %}{{ x }}",
        "{{ '%5s %d' % ('a', 2 ** 10) }} {{ '{:>{}}'.format('a', 4) }} {{ '%s' | format(10 ** 9) }} {{ '=' * 3 }}",
        "{% for a, b in {'x': [1]}.items() if a %}{{ loop.index }}{{ a.ljust(3) }}{{ b }}{% else %}no{% endfor %}",
        "{% for a in [[1], [2]] recursive %}{{ loop(a) if a is iterable else a }}{% endfor %}{{ absent }}",
    ],
)
def test_a_template_within_the_limits_gives_what_jinja_does(text):
    assert render(text) == Environment(loader=DictLoader(OTHERS), trim_blocks=True).from_string(text).render(VALUES)


@pytest.mark.parametrize(
    "text",
    [
        "{% for a in range(99999) %}{% for b in range(99999) %}{% endfor %}{% endfor %}",
        "{% set r = range(99999) %}{% for a in r %}{% for b in r if false %}{% endfor %}{% endfor %}",
        "{% set r = range(99999) %}{% for a in r %}{% if 'a' in r %}{% endif %}{% endfor %}",
        "{% set items = [1] %}{% for a in items %}{% set _ = items.append(1) %}{% endfor %}",
        "{% macro m() %}{{ m() }}{% endmacro %}{{ m() }}",
        "{% macro m(n) %}{% if n %}{{ m(n - 1) }}{{ m(n - 1) }}{% endif %}{% endmacro %}{{ m(60) }}",
        "{% include 'main' %}",
        "{% include 'tree' %}",
        "{% extends 'main' %}",
        "{% for a in range(20000) %}" + "x" * 100 + "{% endfor %}",
        "{% set ns = namespace(x='a') %}{% for a in range(99) %}{% set ns.x = ns.x ~ ns.x %}{% endfor %}",
        "{% set ns = namespace(x=1) %}{% for a in range(99) %}{% set ns.x = (ns.x, ns.x) %}{% endfor %}",
        "{% set ns = namespace(x=3) %}{% for a in range(99) %}{% set ns.x = ns.x * ns.x %}{% endfor %}",
        "{% set ns = namespace(x=1) %}{% for a in range(99) %}{% set ns.x = namespace(a=ns.x, b=ns.x) %}{% endfor %}"
        "{{ ns }}",
        "{{ 'a' * 10 ** 12 }}",
        "{{ 10 ** 12 * [1] }}",
        "{{ 9 ** (9 ** 12) }}",
        "{{ 'a' | center(1000000000000) }}",
        "{{ ['a'] | map('center', 10 ** 12) | list }}",
        "{{ 'a\nb' | indent(width=10 ** 12) }}",
        "{{ [1] | batch(10 ** 12, 0) | list }}",
        "{{ [1] | slice(10 ** 12) | list }}",
        "{{ 'a'.zfill(10 ** 12) }}",
        "{{ '%999999999999s' % 'a' }}",
        "{{ '%*s' | format(10 ** 12, 'a') }}",
        "{{ '{:{}}'.format('a', '999999999999') }}",
        "{{ ('a' * 900000).replace('a', 'b' * 900000) }}",
        "{{ range(99999) | map('string') | join('b' * 900000) }}",
    ],
)
def test_a_template_beyond_a_limit_is_stopped(text, monkeypatch):
    monkeypatch.setattr("refwright.pages.template_limits.MAX_STEPS", 50_000)  # The real limit takes longer to reach.
    with pytest.raises(TemplateFailed) as failure:
        render(text)
    assert failure.value.diagnostic.message.startswith("template 'main' is stopped: ")


def test_a_stopped_template_is_named_with_its_line_and_the_site_is_built(tmp_path):
    files = {
        "pkg/__init__.py": 'def f():\n    """Does it."""',
        "docs/conf.py": 'extensions = ["sphinx.ext.autosummary"]\ntemplates_path = ["forms"]',
        "docs/index.rst": "Pkg\n===\n\n.. autosummary::\n   :toctree: made\n   :template: long.rst\n\n   pkg.f",
        "docs/forms/long.rst": "Title\n\n{{ name | underline('=' * 900000) * 9 }}",
    }
    site = build(tmp_path, files)
    [problem] = site.problems
    assert problem.startswith("docs/forms/long.rst:3:1: bad-markup: template 'long.rst' is stopped")
    assert "Does it." in site.page("made/pkg.f").text


def test_a_template_that_gives_an_empty_page_is_a_loss(tmp_path):
    files = {
        "pkg/__init__.py": 'def f():\n    """Does it."""',
        "docs/conf.py": 'extensions = ["sphinx.ext.autosummary"]\ntemplates_path = ["forms"]',
        "docs/index.rst": "Pkg\n===\n\n.. autosummary::\n   :toctree: made\n   :template: own.rst\n\n   pkg.f",
        "docs/forms/own.rst": "{{ shown_name }}\n{% for form in forms %}{{ form }}{% endfor %}",
    }
    text = build(tmp_path, files).page("made/pkg.f").text
    assert "Does it." in text
    assert "Parts of this page are computed by code" in text
