"""Clusters of places, named by their towns."""

import numpy as np

from covey.core.messages import tr
from covey.core.sampling import members
from covey.geography.towns import towns_among
from covey.prepare.places import Place
from covey.profiles.membership import Membership

_SIDES = (
    tr("{town} north"), tr("{town} north-east"), tr("{town} east"), tr("{town} south-east"),
    tr("{town} south"), tr("{town} south-west"), tr("{town} west"), tr("{town} north-west"),
)  # fmt: skip


def towns_of(place: Place, membership: Membership) -> list[list[str]]:
    """Each cluster's towns, the main one first. Clusters that share it get a side of it each."""
    rows, labels = (each[membership.sample] for each in (membership.rows, membership.labels))
    north, east = (
        np.asarray(each.column.numbers)[rows] for each in (place.latitude, place.longitude)
    )
    groups = members(np.where(np.isnan(north + east), -1, labels))[: membership.clusters]
    groups += [rows[:0]] * (membership.clusters - len(groups))
    towns = [towns_among(north[some], east[some]) if len(some) else [] for some in groups]
    main = [each[0] if each else None for each in towns]
    for town in {each for each in main if each and main.count(each) > 1}:
        sharing = [label for label, each in enumerate(main) if each == town]
        centers = np.array([(north[groups[at]].mean(), east[groups[at]].mean()) for at in sharing])
        offsets = (centers - centers.mean(axis=0)) * (1, np.cos(np.radians(centers[:, 0].mean())))
        sides = np.round(np.arctan2(offsets[:, 1], offsets[:, 0]) / (np.pi / 4)).astype(int) % 8
        for label, side in zip(sharing, sides, strict=True):
            towns[label][0] = _SIDES[side].format(town=town)
    return towns
