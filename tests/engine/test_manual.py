import re
from pathlib import Path

from tools import reference

ROOT = Path(__file__).parents[2]


def test_the_method_reference_is_up_to_date():
    assert reference.PAGE.read_text(encoding="utf-8") == reference.reference()


def test_every_link_and_picture_leads_somewhere():
    broken = [
        f"{page.name}: {target}"
        for page in (ROOT / "README.md", *(ROOT / "docs").rglob("*.md"))
        for target in re.findall(r"\]\(([^)#:]+)[)#]", page.read_text(encoding="utf-8"))
        if not (page.parent / target).exists()
    ]
    assert broken == []


def test_the_library_example_runs():
    page = (ROOT / "docs" / "library.md").read_text(encoding="utf-8")
    names = {}
    exec(re.search(r"```python\n(.*?)```", page, re.DOTALL)[1], names)
    assert names["result"].sizes.tolist() == [200, 200, 200]
