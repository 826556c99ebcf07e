"""What to tell the user of a method that works on coordinates, whatever distance they chose."""

from covey.core.notice import Notice
from covey.spaces.space import Space


def straight_line_notices(space: Space, title: str) -> tuple[Notice, ...]:
    if space.traits.straight:
        return ()
    return (
        Notice(
            f"{title} measures in straight lines, not by {space.traits.title} distance. "
            "k-medoids takes any distance."
        ),
    )
