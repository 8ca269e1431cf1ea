"""Pictures are held to the areas that they show."""

import io

import carom
import numpy as np
import pytest
from matplotlib.image import imread


def is_red(image):
    return (image[..., 0] > 135) & (image[..., 1] < 30)


@pytest.mark.parametrize(("center", "color"), [((10, 5), "red"), ((0, 0), (255, 0, 0))])
def test_a_ball_covers_its_area_even_across_seams(center, color):
    world = carom.World((40, 20), periodic=True)
    world.add_balls(center, radius=3, color=color)
    image = world.image(400)
    assert (image.shape, image.dtype) == ((200, 400, 3), np.uint8)
    assert (
        is_red(image).sum() == pytest.approx(np.pi * 30**2, rel=0.01) and is_red(image)[10 * center[1], 10 * center[0]]
    )


def test_obstacles_and_values_show(box):
    empty = box.image(400)
    box.add_rect(30, 2, 35, 4)
    assert (box.image(400) != empty).any(axis=2).sum() == 50 * 20
    low, high = box.image(400, values=[0, 1])[100, [100, 220]].astype(int)
    assert high.sum() > low.sum() + 200


def test_a_heated_wall_shows_inside_the_picture(box):
    empty = box.image(400)
    box.add_segment((0, 0), (0, 20), temperature=1)
    assert np.flatnonzero((box.image(400) != empty).any(axis=(0, 2))).tolist() == [0, 1, 2]


def test_specks_are_brighter_where_there_are_more():
    world = carom.World((2000, 1000))
    world.add_swarm(10_000, region={"right": 1000}, color="white")
    world.add_swarm(40_000, region={"left": 1000}, color="white")
    left, right = np.split(world.image(100).astype(float), 2, axis=1)
    floor = carom.World().image(1).mean()
    assert ((right.mean() - floor) / (left.mean() - floor)) ** 2 == pytest.approx(4, rel=0.1)


def test_a_notebook_is_given_the_same_picture(gas):
    assert np.array_equal(np.rint(255 * imread(io.BytesIO(gas._repr_png_()))[..., :3]), gas.image(600))
