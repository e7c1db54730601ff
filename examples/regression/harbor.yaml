# The world of tow.swr, in which the skiff takes a barge in tow, turns, and casts it off.
seaway: 1
tick_rate: 30

seas:
  swell: {waves: [{length: 18, amplitude: 0.2, direction: 20}]}
water:
  - {name: ocean, kind: ocean, sea: swell}

models:
  skiff:
    shapes: [{box: [4, 0.8, 1.6]}]
    mass: 600
    center_of_mass: [-0.3, -0.1, 0]
    propellers: [{at: [-2, -0.4, 0], thrust: 2500}]
    foils: [{at: [-1.9, -0.6, 0], area: 0.2, steer: 30}]
  barge: {shapes: [{box: [3, 0.6, 2]}], mass: 700}
  buoy: {shapes: [{sphere: 0.4}], density: 0.3}

bodies:
  - {name: skiff, model: skiff, at: [0, 0.3, 0]}
  - {name: buoy, model: buoy, at: [10, 0, -30]}
