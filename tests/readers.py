"""Each parser and evaluator with the pieces that its input is made of, and what must hold for any input.

The property tests draw the pieces at random, and ``benchmarks/fuzz.py`` lets coverage choose them.
"""

import tempfile
from collections.abc import Callable, Sequence
from functools import cache, partial
from pathlib import Path
from typing import NamedTuple

from msgspec import Struct, msgpack, structs

from refwright.api.cpp.lookup import CppApi
from refwright.api.lookup import Api
from refwright.api.signatures import read_written
from refwright.evaluate import reading
from refwright.evaluate.computed import computed_docstrings
from refwright.examples.compare import compare, difference, has_structure
from refwright.extract.bindings.read import read_bindings
from refwright.extract.cpp.headers import read_headers
from refwright.extract.operators.read import read_listed, read_registered
from refwright.extract.python.module import read_module
from refwright.markup.read import reader_for
from refwright.markup.sessions import read_session
from refwright.model.cpp import HeaderOptions
from refwright.model.nodes import walk
from refwright.model.operators import NativeOptions
from refwright.pages.python.signatures import arguments
from refwright.source.files import Files
from refwright.source.text import Position, Text

GAP = "§"
"""In a piece, the place of a later one. So random pieces nest, and most of the code that they make parses."""


class Reader(NamedTuple):
    holds: Callable[[str], None]
    pieces: Sequence[str]
    frame: str = GAP
    """The input in whose gaps the pieces go. Those that are left over make another."""
    filler: str = ""
    file: str = ""
    """Where a project would have such a text."""

    def text(self, pieces):
        text = self.frame
        for piece in pieces:
            text = (text if GAP in text else text + self.frame).replace(GAP, piece, 1)
        return text.replace(GAP, self.filler)


@cache
def _folder():
    return tempfile.TemporaryDirectory()


def _files(name, text):
    path = Path(_folder().name, name)
    path.write_bytes(text.encode())
    return Files(path.parent)


def _parts(value):
    yield value
    inner = structs.astuple(value) if isinstance(value, Struct) else value
    for each in inner.values() if isinstance(inner, dict) else inner if isinstance(inner, tuple | list) else ():
        yield from _parts(each)


def _lies_in(result, text):
    """It can be cached, each of its positions is in the text, and so is each piece that claims to be exact."""
    msgpack.encode(result)
    lines = text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n").split("\n")
    for part in _parts(result):
        if isinstance(part, Position) and part.file:
            assert 1 <= part.line <= len(lines), part
            assert 1 <= part.column <= len(lines[part.line - 1]) + 1, part
        elif isinstance(part, Text):
            for each in (each for each in part.runs() if each.exact and each.start < len(part.value)):
                written = f"{lines[each.origin.line - 1]}\n"[each.origin.column - 1]
                assert part.value[each.start] in (written, "…", "\ufffd"), part


def _schemas(name, text):
    files, options = _files(name, text), NativeOptions((name,), (), (".",))
    registered, devices = read_registered(files, options)
    _lies_in(registered, text)
    _lies_in(read_listed(files, options, devices), text)


def _bindings(text):
    _lies_in(read_bindings(_files("a.cc", text), NativeOptions((), ("a.cc",), (".",))), text)


def _header(text):
    options = HeaderOptions(("a.h",), (".",))
    headers = read_headers(_files("a.h", text), options).headers(options)
    api = CppApi(headers)
    assert all(api.described_by(each) for each in api.public)
    _lies_in(headers, text)


def _python(text):
    files = _files("a.py", text)
    module = read_module(files, "a", ("a.py",))
    _lies_in([module, computed_docstrings(Api({module.symbol.module: module}), reading.Reader(files))], text)


def _markup(markup, text, *, is_docstring, extensions=()):
    text = text.expandtabs()
    reader = reader_for(markup, {})
    reader.extensions = extensions
    document = reader.read(text, is_docstring=is_docstring)
    msgpack.encode(document)
    for each in (*walk(document.children), *document.faults):
        assert 0 <= getattr(each, "at", 0) <= len(text), each


def _session(text):
    lines = [line for statement in read_session(text) for line in (*statement.source, *statement.output)]
    assert all(text.replace("\f", " ").replace("\v", " ").startswith(line.text, line.at) for line in lines)
    assert [line.at for line in lines] == sorted({line.at for line in lines})


def _signature(text):
    if (written := read_written(text)) and written.signature:
        assert len(list(arguments(written.signature))) >= len(written.signature.parameters)
        for each in written.signature.parameters:
            assert all(part in text.replace("\\*", "*") for part in (each.name, each.annotation, each.default) if part)


def _outputs(text):
    expected, _, got = text.partition("|")
    flags = {"ELLIPSIS", "DONT_ACCEPT_TRUE_FOR_1"}
    assert compare(got, got, set()) == "exact"
    assert has_structure(expected, got, flags) in (True, False)
    if compare(expected, got, flags) is None and (span := difference(expected, got, flags)):
        assert 0 <= span[0] <= span[1] <= len(expected) and 0 <= span[2] <= span[3] <= len(got)


def _split(pieces):
    """The pieces of a table in which two spaces or a line's end stand between them, and ``¶`` for a line's end."""
    return [
        each.strip(" ").replace("¶", "\n").replace("·", " ") for each in pieces.replace("\n", "  ").split("  ") if each
    ]


def _flat(pieces):
    """For a language that is not nested: each piece is followed by the next."""
    return [each + GAP for each in _split(pieces)]


_CPP = _split(r"""
    "a"  "{x}·é"  R"(¶··b¶)"  "\x41\n\777\ud800"  'c'  u8"a"  0  1  2  -1  1e999  0x  1.5  true  nullptr  s  v  i  m  k
    T  (§)  {§}  {§,§}  §,§  §+§  §-§  §*§  §<§  §>=§  §==§  §<<§  §&&§  §||§  !§  -§  &§  §?§:§  s=§  s+=§  ++i  §·§
    §[§]  F(§)  G()  A::k  B<§>::k  B<A>::f(§)  M(§)  std::string(§)  std::vector<T>{§}  static_cast<int>(§)  float(§)
    to_string(§)  strcmp(§,§)  ReplaceAll(s,§,§)  MakeString(§,§)  §.size()  s.append(§)  v.push_back(§)  §.c_str()
    v.insert(v.end(),§)  [&](auto&·m){§;}  [=](int·a,T·b=§)->T{return·§;}  [&]{§;§;}()  §(§)  §;§  return·§  break
    if(§){§;}else·§  if·constexpr(§)§  for(int·i=0;i<2;++i){§;}  for(auto·k:§)§  for(§;0;§)§  while(§)§  do{§;}while(0)
    try{§;}catch(...){§;}  switch(§){§}  auto·s=§  string·s  vector<T>·v  T·k(§)  T·k{§}  using·T=§  operator  template
    (§  )§  {§  }§  <§  >§  [§  ]§  "§  '§  R"(§  /*§  //§  \¶§  ;§  =§  .§  ::§  #§  ¶#if·§¶§  ¶#else¶§  ¶#endif¶§
    ¶#define·k·§¶§  ¶#undef·M¶§  ¶#include·"a.cc"¶§  ¶///·Doc.¶§  }¶struct·C:§{§};  }¶auto·k=§;{  }¶namespace·n{§
""")
_CPP_AROUND = """#define M(x) x #x
struct A { static constexpr auto k = "k"; }; template <class T> struct B : T { static T f(T a) { return a; } };
string F(string s, int i = 1); string F(string s, int i) { vector<T> v; return s; }
"""
_SCHEMA_CALLS = _split("""
    OPERATOR_SCHEMA(A).SetDoc(§).Input(§,§,§)  OPERATOR_SCHEMA(§).Arg(§,§,§).NumInputs(§,§)  m.SetDoc(§)  m.Output(§,§)
    OPERATOR_SCHEMA(A).FillUsing(§)  REGISTER_CPU_OPERATOR(A,§)  REGISTER_CPU_OPERATOR_STR(§)  §.NumOutputs(§)
    ONNX_OPERATOR_SET_SCHEMA(A,§,OpSchema().Attr(§,§,§,§).Input(§,§,§,§,§))  ONNX_OPERATOR_SET_SCHEMA_EX(§)  OpSchema()
    ONNX_OPERATOR_SCHEMA(§).SinceVersion(§).SetDomain(§).TypeConstraint(§,§,§)  §.Attr(§)  §.Deprecate()  §.SetName(§)
    TORCH_LIBRARY(a,m){m.def(§);§;}  TORCH_LIBRARY_IMPL(§,m){m.impl(§,§);}  "f(Tensor·a,·int·b=1)·->·()"  schema(§)
    REGISTER_USER_OP(§).Input(§).Attr<§>(§,§)  REGISTER_USER_KERNEL(§).SetIsMatchedHob(§)  GetSingleArgument<int>(§)
""")
_BINDING_CALLS = _split("""
    m.def("f",§,§,§)  m.def(§)  §.def("f",§)  §.def_static("g",§)  m.doc()=§  m.attr("a")=§  m.attr(§)  py::class_<§>(§)
    py::class_<A,§>(m,"A",§)  py::enum_<T>(m,"E").value("a",§).export_values()  m.def_submodule("a",§)
    §.def(py::init<§>())  §.def(py::init(§),§)  py::arg("a")=§  py::arg(§)  "a"_a  py::kw_only()  py::pos_only()
    py::overload_cast<§>(§)  &F  §.def_readonly("a",§,§)  [](§){}  const·std::vector<§>&·a  std::optional<§>  py::args
    int·a  py::exception<T>(m,"X")
""")
_HEADER = _flat(r"""
    {  }  (  )  [  ]  <  >  ;  ,  :  =  *  &  ~  #  "  '  \  ¶  ·  ::  ...  ->  ##  /*  */  //  R"(  1  é  a·  b·  A·
    F·  F(  LIB_API·  [[  ]]  namespace·  class·  struct·  union·  enum·  template·  typename·  using·  typedef·
    operator·  int·  friend·  public:  const·  requires·  concept·  extern·  inline·  final·  decltype  explicit·
    struct·A·{  namespace·a·{  enum·E·{  template·<class·T>·  void·f(int·a  );  };  __attribute__  ¶#define·A·
    ¶#define·F(a,·...)·  ¶#if·  ¶#else¶  ¶#endif¶  ¶#include·"a.h"¶  __VA_OPT__  __VA_ARGS__  ///·Doc.¶  ///<·Doc.¶
    /**·\class·A·*/  /**·\fn·  ///·\cond¶  ///·\defgroup·g·G¶///·@{¶  ///·@}¶  ///·\ingroup·g¶  noexcept
    [[deprecated("a")]]  defined(  "C"  struct·B·:·A·{
""")
_PYTHON = _split(r"""
    "a"  "{a}·{0!r:>4}·{}"  "%(a)s·%d·%c"  '''é¶····b\t'''  "\ud800"  r"(a)|\1"  b"a"  0  1  -1  99999  1e999  1j  None
    ...  True  f  C  C.m  C()  s  t  x  f.__doc__  __doc__  __name__  [§,§]  (§,)  {§:§}  {**(§)}  [*(§)]  {§}  (§+§)
    (§*§)  (§%§)  (§//§)  (§|§)  (§-§)  (-§)  (not·§)  (§·or·§)  (§·and·§)  (§==§)  (§<§)  (§·in·§)  (§·is·§)  (§)[§]
    (§)[§:§]  (§)[::§]  (§·if·§·else·§)  [§·for·x·in·§]  {x:§·for·x·in·§·if·§}  (lambda·x=§:§)  (x:=§)  (§)(§)  (§)()
    g(§)  g(§,a=§)  f"{x}·{s!r:>{t}}"  (§).format(§,a=§)  (§).format_map(§)  (§).join(§)  (§).replace(§,§)  (§).split(§)
    (§).strip()  (§).splitlines()  (§).expandtabs(§)  (§).upper()  (§).partition(§)  (§).append(§)  (§).extend(§)
    (§).update(§)  (§).pop()  (§).items()  (§).get(§)  (§).__doc__  (§).group(§)  (§).setdefault(§,§)  str(§)  repr(§)
    len(§)  range(§)  sorted(§)  dict(§)  zip(§,§)  map(§,§)  max(§,§)  enumerate(§,§)  getattr(§,§)  setattr(§,§,§)
    hasattr(§,§)  isinstance(§,§)  type(§)  vars(§)  dir(§)  globals()  property(§)  functools.partial(§,§)
    functools.wraps(§)(§)  textwrap.dedent(§)  inspect.getdoc(§)  textwrap.indent(§,§)  inspect.cleandoc(§)
    re.sub(§,§,§)  re.search(§,§)  re.compile(§,§).findall(§)  re.split(§,§)  _add_docstr(§,§)
    importlib.import_module(§)
""")
_PYTHON_FRAME = """import functools, importlib, inspect, re, textwrap
from _C import _add_docstr
s, t = "s", [1]
def f(): "F {a}."
f.__doc__ = §
def g(x, a=1):
    for s in §:
        if §: x.__doc__ += §
    return §
class C:
    @g
    def m(self, a: § = §): "M %s."
    __doc__ = §
"""
_INLINE = r"""
    ¶  ¶¶  ·  ··  ¶····  a  é  1  *  **  `  ``  _  \  |  <  >  [  ]  (  )  {  }  :  ,  -  #  $  $$  "  =  .  a.b
    http://a.b  -·  1.·  >>>·  ...·  ```  ```python¶  <b>  </b>  <a·href=x>  <!--  &#0;  \frac  \begin{a}
"""
_SECTIONS = r"""
    Args:¶····  Returns:¶····  Raises:¶····  Example::¶¶····  Shape:¶····  Note:·  Attributes:¶····  Keyword·args:¶····
    Parameters¶----------¶  Returns¶-------¶  See·Also¶--------¶  Examples¶--------¶  a·(int,·optional):·
    a,·b·:·int¶····  *args:·  :param·a:·  :type·a:·  :param·int·a:·  :returns:·  :rtype:·  :raises·A:·  Default:·
    {'a',·'b'}  ,·default=
"""
_RST = r"""
    ..·  ::  ..·note::·  ..·_a:·  ..·|s|·replace::·  |s|  ===¶  +--+--+¶  |a·|b·|¶  ==·==¶  :math:`  :class:`  :ref:`
    `_  __·  [1]_  ..·[#]·  ..·list-table::¶¶···  *·-·  ..·csv-table::¶···  ..·image::·  ..·figure::·
    ..·raw::·html¶¶···  |·  ..·glossary::¶¶···  ..·code-block::·  ..·math::·  ..·testcode::¶¶···  ..·function::·
    ..·autoclass::·  ..·toctree::¶···  ..·versionadded::·  ..·only::·  ..·tab-set::¶¶···  :header-rows:·  :widths:·
    :emphasize-lines:·  :dedent:·  :name:·  ..·role::·  ..·table::¶¶···  ..·include::·  ..·autosummary::¶···
    ..·parsed-literal::¶¶···  ..·|u|·unicode::·  -a··
"""
_MARKDOWN = r"""
    !!!·note·  ???·  :::{note}  :::  ```{eval-rst}¶  ```{list-table}¶  ```{code-block}  :::·a.b¶····  options:·
    ===·"t"¶  ///·tab  ///  [a][b]  ](  ![  {math}`  {ref}`  [^a]  [^a]:·  [a]:·  ---¶  |-|-|¶  >·  (a)=¶  {#a}  {:·.b}
    --8<--·"  &a·  *a  %·  +++  ~~  ~~~  :·  -·[x]·  {{  }}  <details>  >·[!NOTE]¶  2001-99-99  !!python/name:  ?·
"""
_EXTENDED_MARKDOWN = r"""
    <div·markdown>  </div>  <p·markdown="span">  </p>  <div·class="grid·cards"·markdown>¶  <figure>  <a·  \(  \)  \[  \]
    \begin{a}  \end{a}  ^^  ==  ++  {++  ++}  {~~  ~>  ~~}  *[a]:·  #a  :rocket:  :material-x:  ····```¶  {a=1}
"""
_EXTENSIONS = (
    *("abbreviations", "block-attributes", "bracket-math", "caret", "colon-fences", "critic", "emoji", "environments"),
    *("field-lists", "keys", "mark", "python-markdown", "spans", "substitutions", "tight-headings", "tilde"),
)
_DOXYGEN = r"""
    \param·  \tparam·  \return·  \throws·  \brief·  \note·  \see·  \ref·  \copydoc·  @li·  @par·  @section·  @link·
    @endlink  @c·  @a·  @class·  @deprecated·  @retval·  \code  \endcode  \rst  \endrst  \verbatim  embed:rst  \f$  \f[
    \f]  \f{  [in]  A::b  f()  %  @  ~~~  ..·note::  Args:¶··a  \endverbatim  \if·  \endif  \image·html·  <table>  <tt>
    \snippet·  \anchor·
"""
_LISTING = _flat(
    r"""
    ¶-·func:·  ¶-·name:·a¶··signature:·  ¶··dispatch:¶····  ¶··variants:·  ¶··bind_python:·  ¶··python_module:·  a  a.b
    a::  é  (  )  ->  =>  ·  ,  *  =  ?  !  [  ]  {  }  :·  -·  "  '  |¶····  &a·  *a  #  ¶  ¶---¶  \ud800  \0  Tensor·
    int[2]·  ...  f(Tensor(a!)·a,·  )·->·(  Tensor·(  True
"""
    + "\x85  \u2028  \0"
)
_SESSION = _flat(r'''>>>·  ...·  ...  ¶  ¶¶  ··  (  )  [  ]  """  "  '  if·x:  else:  @a  def·f():  1  #  \  é''')
_SIGNATURE = _flat(r"""a  a.b  ::  (  )  [  ]  {  }  ,  ·  *  \*  /  =  :  ->  '  "  ...  é  ¶  |  1""")
_OUTPUT = _flat(r"""
    1  0  .  5  e  -  +  j  ...  ·  ¶  [  ]  (  )  {  }  ,  :  '  "  nan  inf  #  e999999999  |  |  0x7f  tensor(
    dtype=  <  >  <BLANKLINE>  True  a  ٣  _  array(  ,·grad_fn=<A>
""")

READERS = {
    "schemas": Reader(
        partial(_schemas, "a.cc"),
        _SCHEMA_CALLS * 2 + _CPP,
        _CPP_AROUND + "OPERATOR_SCHEMA(Z).FillUsing([](OpSchema& m) { string s; vector<T> v; §; m.SetDoc(§); });\n§;\n",
        '"a"',
        "ops/a.cc",
    ),
    "bindings": Reader(
        _bindings, _BINDING_CALLS * 2 + _CPP, _CPP_AROUND + "PYBIND11_MODULE(a, m) { §; §; }\n", "m", "src/a.cc"
    ),
    "listings": Reader(partial(_schemas, "a.yaml"), _LISTING, "- func: §\n", file="ops/a.yaml"),
    "headers": Reader(_header, _HEADER, file="include/a.h"),
    "python": Reader(_python, _PYTHON, _PYTHON_FRAME, "s", "pkg/__init__.py"),
    "rst": Reader(partial(_markup, "rst", is_docstring=False), _flat(_INLINE + _RST), file="docs/index.rst"),
    "markdown": Reader(
        partial(_markup, "markdown", is_docstring=False), _flat(_INLINE + _MARKDOWN), file="docs/index.md"
    ),
    "markdown-extensions": Reader(
        partial(_markup, "markdown", is_docstring=False, extensions=_EXTENSIONS),
        _flat(_INLINE + _MARKDOWN + _EXTENDED_MARKDOWN),
    ),
    "sections": Reader(partial(_markup, "rst", is_docstring=True), _flat(_INLINE + _SECTIONS)),
    "markdown-sections": Reader(partial(_markup, "markdown", is_docstring=True), _flat(_INLINE + _SECTIONS)),
    "doxygen": Reader(partial(_markup, "doxygen", is_docstring=True), _flat(_INLINE + _DOXYGEN)),
    "sessions": Reader(_session, _SESSION, ">>> §"),
    "signatures": Reader(_signature, _SIGNATURE, "f(§)"),
    "outputs": Reader(_outputs, _OUTPUT),
}
