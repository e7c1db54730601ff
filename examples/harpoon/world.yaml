# The harpoon game's world. Boats start on the line x = 0, with the prizes astern and the goal ahead.
seaway: 1
rewind: 2  # room for a game's server that is slow to ask

seas:
  chop: {spectrum: jonswap, height: 0.2, period: 4}
water:
  - {name: sea, kind: ocean, sea: chop}

models:
  boat:
    shapes: [{box: [4, 0.8, 2]}]
    mass: 1000
    center_of_mass: [0, -0.3, 0]
    propellers: [{at: [-2, -0.4, 0], power: 40000, steer: 30}]
    foils: [{at: [-1.5, -0.6, 0], area: 0.6}]
  prize:  # it runs in circles until it is struck
    shapes: [{box: [1.2, 0.5, 0.8]}]
    mass: 80
    center_of_mass: [0, -0.3, 0]
    propellers: [{at: [-0.6, -0.3, 0], power: 3000, steer: 30}]
    foils: [{at: [-0.5, -0.3, 0], area: 0.1, steer: 30}, {at: [0.1, -0.3, 0], area: 0.2}]
  goal:
    shapes: [{box: [20, 10, 400], sensor: true}]

bodies:
  - {name: goal, model: goal, at: [13, 0, 180], motion: static}
  - name: prize
    model: prize
    at: [-9, 0.1, -3]
    controls: {throttle: 1, rudder: 0.5}
    values: {health: 100}
    grid: {count: [1, 1, 8], step: 24}
