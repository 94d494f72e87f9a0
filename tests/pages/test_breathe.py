import pytest

from refwright.resolve.inventory import read_inventory

from support import build

HEADER = r"""
namespace lib {
/// A panel.
class Panel {
 public:
  /// \name Reading
  /// These change nothing.
  ///@{

  /// Gives the heat.
  int read();
  ///@}

  /// Sets the heat.
  void write();
};
/// Installs a hook.
void on(int (*hook)(float loss, void* context));
/// Removes every hook.
void on();
/// Takes a panel.
void on(Panel const& panel, int times = 2);
/** Fires.
 *  \param n
 *  \parblock
 *  First part.
 *
 *  Second part.
 *  \endparblock
 *  \param m Other text. */
void fire(int n, int m);
}
/** \page guide The guide
 *  Read it first. */
extern "C" {
/// For C.
int lib_start(void);
}
"""


def site_of(root, text, conf=""):
    files = {"include/a.h": HEADER, "docs/index.rst": f"Title\n=====\n\n{text}\n"}
    return build(root, files | {"docs/conf.py": f"extensions = ['breathe']\n{conf}"})


def rows(site):
    return {(row.name, row.role) for row in read_inventory((site.folder / "objects.inv").read_bytes(), "")}


@pytest.mark.parametrize(
    ("directive", "there", "absent"),
    [
        ("doxygenclass:: lib::Panel\n   :members:\n   :membergroups: Reading", "Gives the heat.", "Sets"),
        ("doxygenclass:: lib::Panel\n   :members:", "Reading These change nothing.", "Installs"),
        ("doxygenclass:: lib::Panel\n   :members:\n   :members-only:", "Sets the heat.", "A panel."),
        ("doxygenclass:: lib::Panel\n   :members:\n   :outline:", "write", "Sets"),
        ("doxygenfunction:: lib::on(int (*hook)(float loss, void* context))", "Installs", "Removes"),
        ("doxygenfunction:: lib::on(int(*)(float,void*))", "Installs", "Removes"),
        ("doxygenfunction:: lib::on(void)", "Removes", "Installs"),
        ("doxygenfunction:: lib::on(const lib::Panel&, int)", "Takes a panel.", "Removes"),
        ("doxygenfunction:: lib::fire", "n First part. Second part. m Other text.", "parblock"),
        ("doxygenpage:: guide", "Read it first.", "Fires"),
    ],
)
def test_what_a_directive_shows(tmp_path, directive, there, absent):
    site = site_of(tmp_path, f".. {directive}")
    assert site.result.err == ""
    assert there in site.page().text and absent not in site.page().text


def test_default_members(tmp_path):
    site = site_of(tmp_path, ".. doxygenclass:: lib::Panel", "breathe_default_members = ('members',)")
    assert "Sets the heat." in site.page().text


def test_parameters_that_fit_no_overload_show_all_with_a_note(tmp_path):
    site = site_of(tmp_path, ".. doxygenfunction:: lib::on(a, b, c)")
    assert "no overload of 'lib::on'" in site.result.err
    assert "Installs" in site.page().text and "Removes" in site.page().text


@pytest.mark.parametrize(
    ("text", "role", "row"),
    [
        (
            ".. cpp:class:: template <class T> kiln::Oven : public Base",
            "cpp:class:`kiln::Oven`",
            "kiln::Oven cpp:class",
        ),
        (".. c:function:: const char *kiln_name(int n)", "c:func:`kiln_name()`", "kiln_name c:function"),
        (".. c:macro:: KILN_MAX(a, b)", "c:macro:`KILN_MAX`", "KILN_MAX c:macro"),
        (".. c:struct:: pot\n\n   .. c:member:: int size", "c:member:`pot.size`", "pot.size c:member"),
        (".. c:type:: int (*hook)(int)", "c:type:`hook`", "hook c:type"),
        (".. cpp:namespace:: kiln\n\n.. cpp:var:: int heat = 3", "cpp:var:`heat`", "kiln::heat cpp:member"),
        (
            ".. cpp:namespace-push:: a\n\n.. cpp:namespace-pop::\n\n.. cpp:enum-class:: Mode : int",
            "cpp:enum:`Mode`",
            "Mode cpp:enum",
        ),
        (".. doxygenfunction:: lib_start", "c:func:`lib_start`", "lib_start c:function"),
    ],
)
def test_objects_of_a_page_are_linked_and_in_the_inventory(tmp_path, text, role, row):
    site = site_of(tmp_path, f"{text}\n\nSee :{role}.")
    assert site.result.err == ""
    name, kind = row.split()
    assert (name, kind) in rows(site)
    assert site.page().links[-1].endswith("#" + name.replace(".", "::"))


def test_only_what_is_c_is_in_the_c_domain(tmp_path):
    found = rows(site_of(tmp_path, ""))
    assert ("lib_start", "cpp:function") in found
    assert [name for name, role in found if role.startswith("c:")] == ["lib_start"]
