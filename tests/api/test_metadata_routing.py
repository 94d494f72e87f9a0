"""scikit-learn's estimators have the ``set_*_request`` methods that they have at run time, and no others."""

from support import build, check, installed

SKLEARN = {
    "sklearn/__init__.py": "",
    "sklearn/base.py": """
        from sklearn.utils._metadata_requests import _MetadataRequester

        class BaseEstimator(_MetadataRequester): ...

        class Bagging(BaseEstimator):
            def fit(self, X, y, sample_weight=None): ...
        """,
    "sklearn/utils/__init__.py": "",
    "sklearn/utils/_metadata_requests.py": """
        from typing import TYPE_CHECKING

        SIMPLE_METHODS = ["fit", "predict", "score"]
        REQUESTER_DOC = "Routes what ``{method}`` takes.\\n\\n"
        REQUESTER_DOC_EMPTY = "Does nothing.\\n\\n"
        REQUESTER_DOC_PARAMS_SECTION = "Parameters\\n----------\\n"
        REQUESTER_DOC_PARAM = "{metadata} : bool\\n    Whether ``{method}`` gets it.\\n"

        class _MetadataRequester:
            if TYPE_CHECKING:
                def set_fit_request(self, **kwargs): pass
                def set_predict_request(self, **kwargs): pass
                def set_score_request(self, **kwargs): pass
        """,
}
CODE = '''
    from sklearn import base
    from sklearn.utils import metadata_routing

    class Tree(base.BaseEstimator):
        """A tree."""

        __metadata_request__predict = {"check": metadata_routing.UNUSED}
        __metadata_request__score = {"groups": True}

        def fit(self, X, y, weights=None, **options): ...
        def predict(self, X, check=True): ...

    class Forest(base.Bagging):
        """Many trees."""

        def fit(self, X, y): ...
    '''
DOCS = {
    "docs/conf.py": "extensions = ['sphinx.ext.autodoc', 'sphinx.ext.napoleon']",
    "docs/index.rst": "API\n===\n\n.. automodule:: pkg\n   :members:\n   :inherited-members:\n",
}


def test_each_method_that_takes_metadata_gets_a_setter(tmp_path):
    site = build(tmp_path, installed(SKLEARN) | DOCS | {"pkg/__init__.py": CODE})
    setters = {name for name in site.inventory if name.endswith("_request")}
    assert setters == {"pkg.Tree.set_fit_request", "pkg.Tree.set_score_request", "pkg.Forest.set_fit_request"}
    text = site.page().text
    assert "set_fit_request(*, weights: bool | None | str = UNCHANGED)" in text
    assert "Routes what score takes." in text and "Does nothing." in text


def test_a_setter_is_a_member_without_the_inherited_ones_too(tmp_path):
    page = {"docs/index.rst": "API\n===\n\n.. autoclass:: pkg.Tree\n   :members:\n"}
    site = build(tmp_path, installed(SKLEARN) | DOCS | page | {"pkg/__init__.py": CODE})
    assert {"pkg.Tree.set_fit_request", "pkg.Tree.set_score_request"} <= site.inventory.keys()


def test_a_setter_follows_an_edit_of_its_method(tmp_path):
    build(tmp_path, installed(SKLEARN) | DOCS | {"pkg/__init__.py": CODE})
    text = build(tmp_path, {"pkg/__init__.py": CODE.replace("weights", "costs")}).page().text
    assert "set_fit_request(*, costs:" in text and "weights" not in text


def test_the_setters_are_not_the_projects_to_document(tmp_path):
    found = check(tmp_path, installed(SKLEARN) | DOCS | {"pkg/__init__.py": CODE}, "--select", "all")
    assert found and not [finding for finding in found if "_request" in finding["message"]]
