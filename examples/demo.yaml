# The demo: a 2 m sea with drifting cargo, and an island whose lake drains over a waterfall.
seaway: 1

seas:
  swell: {spectrum: jonswap, height: 2, period: 8, direction: 30, spread: 25, choppiness: 0.7, seed: 7}
  storm: {beaufort: 8, direction: 120}
  calm: {spectrum: jonswap, height: 0.4, period: 4, direction: 30}
  ripple: {spectrum: jonswap, height: 0.12, period: 1.8, direction: 20, count: 8}

wind: {speed: 7, direction: 30}

terrain: {heightmap: island.png, min: [-512, -40, -256], max: [0, 88, 256]}  # see make_island.py

water:
  - {name: ocean, kind: ocean, level: 0, sea: swell, density: 1025}
  - name: tarn
    kind: lake
    level: 26
    sea: ripple
    outline: [[-224, -14], [-224, 14], [-246, 38], [-278, 38], [-300, 16], [-300, -16], [-278, -38], [-246, -38]]
  - name: creek  # it ends on a cliff, 12 m above the ocean
    kind: river
    path:
      - {at: [-240, 26, 0], width: 14, depth: 3, speed: 1.2}
      - {at: [-216, 25.4, 0], width: 14, depth: 3, speed: 2.2}
      - {at: [-190, 22, 9], width: 14, depth: 3, speed: 3}
      - {at: [-164, 17.5, -6], width: 14, depth: 3, speed: 3}
      - {at: [-140, 13, 0], width: 14, depth: 3, speed: 3}
      - {at: [-120, 12, 0], width: 14, depth: 3, speed: 4}

tides:
  - {water: ocean, amplitude: 0.3, period: 1200, phase: 90}

models:
  crate: {shapes: [{box: [1, 1, 1]}], density: 0.5}
  buoy: {shapes: [{sphere: 0.4}], density: 0.3}
  raft: {shapes: [{box: [5, 0.6, 5]}], density: 0.25}

bodies:
  - {name: traveller, model: crate, at: [-232, 26.5, 0]}
  - {name: crate, model: crate, at: [-30, 1, -45], grid: {count: [14, 1, 12], step: 8}}
