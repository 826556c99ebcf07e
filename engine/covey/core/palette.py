"""The one colour that a cluster has in every view and export, on light and dark grounds.

The first twelve stay apart under red-green colour blindness. Each later one is the colour
farthest, in Oklab, from all before it and from the grey of noise.
"""

from collections.abc import Sequence

# fmt: off
CLUSTER_COLORS = (
    "#1f6fc0", "#eda019", "#1aa882", "#bb3a26", "#c39bf0", "#86357f", "#72de96", "#9c8a00",
    "#1e785a", "#7884f0", "#966c96", "#e47266", "#78d2e4", "#189cc6", "#fca8ba", "#7e6000",
    "#d86cb4", "#a2b45a", "#5a48ae", "#844848", "#54b4fc", "#a87254", "#c64e78", "#548a2a",
    "#d8c630", "#8a54ba", "#6cc0a2", "#b4c0fc", "#d8a284", "#128496", "#f68ad2", "#24608a",
    "#a884c6", "#66a83c", "#cc8a3c", "#247200", "#c68a9c", "#666096", "#00bacc", "#dec084",
    "#b45aae", "#9c4e72", "#6c78ba", "#fc8a54", "#789666", "#30c078", "#00decc", "#849cde",
    "#cc5a2a", "#fc849c",
)
# fmt: on
NOISE_COLOR = "#a3a8af"
LOW_COLOR, HIGH_COLOR = "#2166ac", "#c23b2b"
"""The two ends of a heat map."""
# fmt: off
CATEGORY_COLORS = (
    "#3b5b92", "#f08c6c", "#5fb7b0", "#d9b83c", "#a04e8f", "#7a9e3b", "#8c5a3c", "#9db7ea",
    "#d4455f", "#2e7566", "#e6a6d0", "#6f6f78", "#c96f16", "#7d62d9", "#b7dc8a", "#1d9bd7",
    "#6b2f4f", "#c9b79c", "#38c25a", "#d63fc6",
)
"""For a column's categories, which must not be taken for the clusters."""
RAMPS = {
    "blue-red": (LOW_COLOR, "#ffffff", HIGH_COLOR),
    "purple-orange": ("#5b3794", "#ffffff", "#c25e00"),
    "green-red": ("#19d13a", "#000000", "#f22c1e"),
    "viridis": ("#440154", "#3b528b", "#21918c", "#5ec962", "#fde725"),
    "reds": ("#ffffff", "#f58c5a", "#8f0d14"),
    "greys": ("#ffffff", "#000000"),
    "steps": ("#6247aa", "#2f86b5", "#35b779", "#e8c51c"),
}
# fmt: on


def color_of(label: int, colors: Sequence[str] = CLUSTER_COLORS) -> str:
    """`#rrggbb` for a label; grey for noise and for rows that were not placed."""
    return NOISE_COLOR if label < 0 else colors[label % len(colors)]


def rgb(color: str) -> tuple[int, int, int]:
    red, green, blue = bytes.fromhex(color[1:7])
    return red, green, blue


def blended(stops: Sequence[str], count: int) -> tuple[str, ...]:
    """`count` colours, evenly spaced from the first of `stops` through the rest."""
    colors = []
    for step in range(count):
        place = step * (len(stops) - 1) / max(count - 1, 1)
        before = min(int(place), len(stops) - 2)
        pairs = zip(rgb(stops[before]), rgb(stops[before + 1]), strict=True)
        colors.append(f"#{bytes(round(a + (b - a) * (place - before)) for a, b in pairs).hex()}")
    return tuple(colors)


def is_dark(color: str) -> bool:
    """Whether white text reads better on it than black."""
    red, green, blue = rgb(color)
    return 0.299 * red + 0.587 * green + 0.114 * blue < 135
