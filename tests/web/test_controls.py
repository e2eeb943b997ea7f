"""Keyboard, mouse, touch and the panel."""

import math

import numpy as np
import pytest

import ponor

Keys = pytest.importorskip("selenium.webdriver").Keys

# With no walls, motion is free, and facing +x makes +y the right hand.
PLAIN = {"fill": 0, "x": 0.5, "y": 0.5, "angle": 0}


def assert_frame_is_pythons(page, cave):
    pose, shown = page.pose(), page.pixels()
    assert np.array_equal(shown, ponor.render(cave, *pose, shown.shape[1::-1]))


def x_on_show(page):
    return float(page["x"].get_property("value"))


def test_each_key_moves_its_own_way(page):
    page.open(**PLAIN)
    ways = {"w": (1, 0, 0), "s": (-1, 0, 0), "d": (0, 1, 0), "a": (0, -1, 0)}
    ways |= {Keys.UP: (1, 0, 0), Keys.DOWN: (-1, 0, 0), Keys.RIGHT: (0, 0, 1)}
    ways |= {Keys.LEFT: (0, 0, -1)}
    for key, way in ways.items():
        before = np.hstack(page.pose())
        page.actions().send_keys(key).perform()
        change = np.hstack(page.pose()) - before
        change[2] = math.remainder(change[2], math.tau)
        assert tuple(np.sign(change)) == way, key


def test_a_held_key_walks_into_new_chunks(page):
    cave = ponor.Cave(seed=3, fill=0.3)
    page.open(seed=3, fill=0.3, x=-1.5, y=0.5, angle=0)
    tiles = page.text("tiles-digest")
    page.actions().key_down(Keys.SHIFT).key_down("w").perform()
    page.until(lambda: x_on_show(page) > 1)
    page.actions().key_up("w").key_up(Keys.SHIFT).perform()
    assert_frame_is_pythons(page, cave)
    assert page.text("tiles-digest") != tiles
    page.run_python()


def test_losing_focus_lets_go_of_the_keys(page):
    page.open(**PLAIN)
    page.actions().key_down("w").perform()
    page.until(lambda: x_on_show(page) > 0.6)
    page.script("dispatchEvent(new Event('blur'))")
    assert page.pose() == page.pose()


def test_the_wheel_walks_as_pythons_walker_does(page):
    cave = ponor.Cave(seed=42)
    page.open(seed=42)
    walker = ponor.Walker(cave)
    start = walker.position
    event = {"type": "mouseWheel", "x": 100, "y": 200, "deltaX": 0, "deltaY": -3750}
    page.browser.execute_cdp_cmd("Input.dispatchMouseEvent", event)
    page.until(lambda: "x" in page.settings())
    walker.move(30)
    assert 1 < math.dist(start, walker.position) < 29  # it met a wall
    assert page.pose()[0] == walker.position
    assert_frame_is_pythons(page, cave)


def test_the_mouse_turns_by_dragging_and_when_captured(page):
    captured = "return document.pointerLockElement?.id"
    page.open(**PLAIN)
    page.actions().drag_and_drop_by_offset(page["view"], 60, 0).perform()
    position, dragged = page.pose()
    assert position == (0.5, 0.5)
    assert dragged == pytest.approx(2.4 * 60 / page["view"].size["width"], rel=0.01)
    page.actions().move_by_offset(-30, 0).perform()
    assert page.pose()[1] == dragged
    assert page.script(captured) is None

    page.actions().click().perform()
    page.until(lambda: page.script(captured) == "view")
    before = page.pose()[1]
    page.actions().move_by_offset(20, 0).perform()
    page.until(lambda: page.pose()[1] != before)


def test_two_thumbs_walk_and_turn_on_a_phone(page):
    page.screen(360, 640, scale=2, touch=True)
    page.open(**PLAIN)
    assert page.script("return document.documentElement.scrollWidth") == 360
    assert page.pixels().shape[1] == 720
    stick = page["stick"].rect
    top = stick["x"] + stick["width"] / 2, stick["y"] + 5
    page.touch("Start", top)
    page.until(lambda: x_on_show(page) > 1)
    page.touch("Start", top, (200, 200))
    page.touch("Move", top, (260, 200))
    page.touch("End")
    assert page.pose()[1] == pytest.approx(2.4 * 60 / 360)
    assert_frame_is_pythons(page, ponor.Cave(fill=0))


def test_the_frame_follows_the_window(page):
    page.open(seed=1, x=9, y=9)
    page.screen(3000, 2000)
    page.until(lambda: page["view"].get_property("width") > 1000)
    page.settle()
    assert np.array_equal(page.run_python()["pixels"], page.pixels())


def test_the_minimap_shows_the_tiles_and_hides(page):
    cave = ponor.Cave(seed=5)
    x, y = map(math.floor, ponor.Walker(cave, (-(2**35), 2**35)).position)
    page.screen(960, 480)  # the map is 144 pixels wide, two to a tile
    page.open(seed=5, x=x + 0.5, y=y + 0.5, angle=0)
    behind = page.pixels("minimap")[1::2, 1:64:2, 0] < 128
    assert np.array_equal(behind, cave.region(x - 35, y - 35, 32, 72))
    page.actions().send_keys("m").perform()
    assert not page["minimap"].is_displayed()


def test_edits_are_live_and_errors_keep_the_last_good_world(page):
    page.open()
    page.type("seed", "")
    page["seed"].send_keys("swam")  # keys that would otherwise walk, and hide the map
    page["fill-slider"].send_keys(Keys.RIGHT)
    page.type("steps", "3")
    page["connect"].click()
    fields = {"seed": "swam", "fill": 0.485, "steps": 3, "connect": False}
    assert_frame_is_pythons(page, ponor.Cave(**fields))
    assert np.array_equal(np.mod(page.pose()[0], 1), (0.5, 0.5))
    assert page["minimap"].is_displayed()

    link = page.browser.current_url
    page.type("rule", "B9/S2")
    assert 'not "B9/S2"' in page["problems"].text
    assert page["rule"].get_attribute("aria-invalid") == "true"
    page.type("fill", "1")
    assert "no floor" in page["problems"].text
    assert page.browser.current_url == link
    assert_frame_is_pythons(page, ponor.Cave(**fields))

    page.type("rule", "B678/S345678")
    page["connect"].click()
    fields |= {"fill": 1, "rule": "B678/S345678", "connect": True}
    assert_frame_is_pythons(page, ponor.Cave(**fields))
    assert not page["problems"].is_displayed()


def test_jumps(page):
    page.open(**PLAIN)
    page["far-away"].click()
    assert max(np.abs(page.pose()[0])) > 2**16
    page["origin"].click()
    page.type("x", "-68719476735.25")
    page.actions().send_keys(Keys.ENTER).perform()
    assert page.pose()[0] == (-68719476735.25, 0.5)
    page["random-seed"].click()
    page.settle()
    assert page.run_python()["cave"].seed == int(page["seed"].get_property("value")) != 0


def test_the_copy_buttons(page):
    page.open(seed="karst")
    page.browser.set_permissions("clipboard-read", "granted")
    page.actions().send_keys("w").perform()
    page.settle()
    for button, text in ("link", page.browser.current_url), ("python", page.text("python")):
        page[f"copy-{button}"].click()
        page.until(lambda text=text: page.script("return navigator.clipboard.readText()") == text)
