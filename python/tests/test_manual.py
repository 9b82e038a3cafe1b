import doctest
import re

import quintain
from conftest import ROOT

PAGE = (ROOT / "docs/python.md").read_text()


def test_every_example_does_what_it_shows():
    examples = "\n".join(re.findall(r"^```pycon\n(.*?)^```", PAGE, re.DOTALL | re.MULTILINE))
    session = doctest.DocTestParser().get_doctest(examples, {}, "python.md", None, 0)
    outcome = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS).run(session)
    assert outcome.attempted > 10
    assert outcome.failed == 0


def test_it_mentions_every_public_name():
    things = [quintain, quintain.roll("d6"), quintain.run("duel.toml"), quintain.Figure("", b"", "")]
    names = {name for thing in things for name in dir(thing) if not name.startswith("_")}
    assert [name for name in names if not re.search(rf"`(quintain\.)?{name}\b", PAGE)] == []
