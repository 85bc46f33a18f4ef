import pytest

from agent_profile.host.collector import no_collections
from agent_profile.host.text import decode
from agent_profile.onec.syntax.bsl.parser import parse
from tests.support.bsl_trees import assert_exact


@pytest.mark.corpus
@pytest.mark.parametrize("name", ["ssl_3_1", "ssl_3_1_eng", "ssl_demo", "ut_11_5"])
def test_every_real_module_prints_as_its_own_tokens_and_parses_back(corpus, name):
    paths = sorted(corpus(name).rglob("*.bsl"))
    inexact, unparsed = [], []
    for path in paths:
        text = decode(path.read_bytes())
        try:
            with no_collections():
                assert_exact(text)
        except AssertionError:
            (unparsed if parse(text).problems else inexact).append(path)
    print(f"{name}: {len(paths)} modules; with syntax mistakes: {unparsed}")
    assert paths
    assert inexact == []
    assert len(unparsed) <= len(paths) // 1000
