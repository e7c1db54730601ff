# Waves that never stop changing, a skiff here and one 30 km out, and a coast with a lake and a river.
seaway: 1
seas:
  swell: {waves: [{length: 90, amplitude: 0.6, direction: 20}]}
  cross: {waves: [{length: 70, amplitude: 0.5, direction: 140}]}
  chop: {spectrum: jonswap, height: 1.2, period: 4.5, direction: 10}
  gale: {spectrum: jonswap, height: 2.5, period: 6, direction: 170}
terrain: {heightmap: coast.pgm, min: [-400, -30, -100], max: [-200, 30, 100]}
water:
  - {name: ocean, kind: ocean, sea: swell}
  - name: sound
    kind: ocean
    sea: chop
    outline: [[29000, -2000], [31000, -2000], [31000, 0], [29000, 0]]
  - {name: tarn, kind: lake, level: 32, outline: [[-360.3, -30.6], [-340.7, -33.2], [-345.4, -12.8]]}
  - name: creek
    kind: river
    path:
      - {at: [-365, 31, 20], width: 7, depth: 2}
      - {at: [-330, 17, 10], width: 7, depth: 2}
      - {at: [-300, 3, 20], width: 7, depth: 2}
weather:
  - {tick: 0, water: ocean, sea: cross, over: 300}
  - {tick: 0, water: sound, sea: gale, over: 300}
tides: [{water: ocean, amplitude: 0.5, period: 400}, {water: sound, amplitude: 0.5, period: 400}]
storms: [{water: sound, at: [30150, -1000], velocity: [0, 0], radius: 250, gain: 1.5, over: 1}]
models:
  skiff:  # it draws 20 cm
    shapes: [{box: [3, 0.8, 2]}]
    density: 0.25
    center_of_mass: [0, -0.3, 0]
    propellers: [{at: [0, -0.3, 0], thrust: 60}]
  hulk: {shapes: [{box: [3, 8, 2]}], mass: 1000}
  punt:  # pointed, so that the box of its interior stands out of its bow
    shapes:
      - convex: [[-3, -2, -2], [-3, -2, 2], [3, -2, 0], [-3, 2, -2], [-3, 2, 2], [3, 2, 0]]
    mass: 20000
    interiors: [{min: [-3, -2, -2], max: [3, 2, 2]}]
  swamped_punt:
    shapes:
      - convex: [[-3, -2, -2], [-3, -2, 2], [3, -2, 0], [-3, 2, -2], [-3, 2, 2], [3, 2, 0]]
    mass: 20000
    interiors: [{min: [-3, -2, -2], max: [3, 2, 2], fill: 0.1}]
bodies:
  - {name: skiff, model: skiff, at: [0, 0.7, 0]}
  - {name: hulk, model: hulk, at: [30000, 0, -1000], rotation: [0, 0.259, 0, 0.966], motion: static}
  - {name: punt, model: punt, at: [60, 0, 60], rotation: [0, 0.259, 0, 0.966], motion: static}
  - {name: swamped, model: swamped_punt, at: [60, 0, 66], motion: static}
