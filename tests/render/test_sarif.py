import json

from refwright.render.rules import rule_markdown
from refwright.rules.catalogue import RULES

from support import run, write


def test_every_message_string_doubles_its_braces(tmp_path):
    code = 'def f(form="{0}"):\n    """Args:\n        form: Default: "{1}"\n    """'
    [log] = json.loads(run("check", write(tmp_path, {"pkg/__init__.py": code}), "--format", "sarif").out)["runs"]
    assert '"{0}"' in log["results"][0]["message"]["text"].format()
    for descriptor in log["tool"]["driver"]["rules"]:
        about = RULES[descriptor["id"]].about
        assert descriptor["shortDescription"]["text"].format() == about.summary
        assert descriptor["fullDescription"]["text"].format() == about.reason
        assert descriptor["help"]["text"].format() == about.hint
        assert descriptor["help"]["markdown"].format() == rule_markdown(about)
