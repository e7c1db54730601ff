"""Worlds with a border at x = 0, and what a single process makes of them."""

from conftest import seaway_json

SEA = """
regions: [{name: east, min: [0, -500, -5000], max: [5000, 500, 5000]}]
seas: {swell: {spectrum: jonswap, height: 1, period: 8, direction: 30, seed: 7, count: 8}}
water: [{name: ocean, kind: ocean, sea: swell}]
models:
  crate: {shapes: [{box: [1, 1, 1]}], density: 0.5}
  barge: {shapes: [{box: [8, 1, 4]}], mass: 4000}
  sailor: {shapes: [{capsule: {radius: 0.3, height: 1.8}}], mass: 80, swimmer: {}}
  launch:
    shapes: [{box: [6, 1.2, 2.2]}]
    mass: 2500
    center_of_mass: [0, -0.4, 0]
    propellers: [{at: [-2.8, -0.7, 0], power: 60000, steer: 30}]
  ship:
    shapes: [{box: [24, 3, 8]}]
    mass: 200000
    center_of_mass: [0, -1, 0]
    propellers: [{at: [-11, -1.6, 0], power: 900000, spool: 8}]
bodies:
"""


def alone(world, tick):
    """The bodies at a tick, by ID."""
    *bodies, _ = seaway_json("simulate", world, "--ticks", tick)
    return {body["id"]: body for body in bodies}
