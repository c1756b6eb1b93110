"""A race track: from the points of its centre line to a map of the road."""

from pathlib import Path

import numpy as np

from rlkit import Array, BadInput, did_you_mean, read_yaml, user_path

WIDTH, HEIGHT = 600, 400
ROAD = 60  # wide
SEGMENTS = 40
GRASS = -1
MOST_POINTS = 2000
SHIPPED = {file.stem: file for file in sorted(Path(__file__).with_name("tracks").glob("*.yaml"))}


def points_of(track: str | list[list[float]]) -> Array:
    """The corners of the closed centre line, from a shipped track's name, a file or the points themselves."""
    source, points = "game.track", track
    if isinstance(track, str):
        file = SHIPPED.get(track, user_path(track))
        if not file.is_file():
            raise BadInput(f"game.track={track} is neither a file nor a shipped track. {did_you_mean(track, SHIPPED)}")
        content = read_yaml(file)
        for key in content.keys() - {"points"}:
            raise BadInput(f"{file}: a track has only `points`, and '{key}' would have no effect.")
        source, points = str(file), content.get("points", [])
    if not isinstance(points, list) or not 3 <= len(points) <= MOST_POINTS:
        raise BadInput(f"{source} needs `points:`, a list of 3 to {MOST_POINTS:,} pairs such as [300, 350].")
    for number, point in enumerate(points, 1):
        is_pair = isinstance(point, list) and len(point) == 2 and all(type(part) in (int, float) for part in point)
        if not (is_pair and 0 <= point[0] < WIDTH and 0 <= point[1] < HEIGHT):
            raise BadInput(f"{source}: point {number}, {point}, is not a pair [x, y] within {WIDTH}×{HEIGHT}.")
    corners: Array = np.array(points, float)
    corners = corners[np.any(corners != np.roll(corners, -1, axis=0), axis=1)]
    if np.hypot(*(corners - np.roll(corners, -1, axis=0)).T).sum() < 10 * SEGMENTS:
        raise BadInput(f"{source}: the track is too short; a lap must be at least {10 * SEGMENTS} long.")
    return corners


def road_of(corners: Array) -> Array:
    """For each y and x, the segment that the road is in there, or GRASS."""
    edges = np.roll(corners, -1, axis=0) - corners
    lengths = np.hypot(*edges.T)
    road, nearest = np.full((HEIGHT, WIDTH), GRASS, np.int8), np.full((HEIGHT, WIDTH), ROAD / 2)
    for corner, edge, length, driven in zip(corners, edges, lengths, np.cumsum(lengths) - lengths):
        low = np.maximum(np.minimum(corner, corner + edge) - ROAD / 2, 0).astype(int)
        high = np.minimum(np.maximum(corner, corner + edge) + ROAD / 2 + 1, (WIDTH, HEIGHT)).astype(int)
        area = np.s_[low[1] : high[1], low[0] : high[0]]
        y, x = np.ogrid[area]
        along = np.clip(((x - corner[0]) * edge[0] + (y - corner[1]) * edge[1]) / length**2, 0, 1)
        distance = np.hypot(x - corner[0] - along * edge[0], y - corner[1] - along * edge[1])
        closer = distance < nearest[area]
        nearest[area][closer] = distance[closer]
        road[area][closer] = ((driven + along * length) / lengths.sum() * SEGMENTS).astype(int)[closer] % SEGMENTS
    for one, other in ((road[1:], road[:-1]), (road[:, 1:], road[:, :-1])):
        gap = np.abs(one - other)
        touching = (one != GRASS) & (other != GRASS) & (np.minimum(gap, SEGMENTS - gap) > SEGMENTS // 4)
        if touching.any():
            y, x = np.argwhere(touching)[0]
            raise BadInput(
                f"game.track runs into itself near [{x}, {y}]. The road is {ROAD} wide: leave more room there."
            )
    return road
