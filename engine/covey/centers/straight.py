"""What to tell the user of a method that works on coordinates, whatever distance they chose."""

from covey.core.messages import tr
from covey.core.notice import Notice
from covey.spaces.space import Space


def straight_line_notices(space: Space, title: str) -> tuple[Notice, ...]:
    if space.traits.straight:
        return ()
    text = tr(
        "{method} measures in straight lines, not by {distance} distance. k-medoids takes any "
        "distance.",
        method=title,
        distance=space.traits.title,
    )
    return (Notice(text, code="straight-lines"),)
