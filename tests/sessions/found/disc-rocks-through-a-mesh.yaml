#session {seconds: 1.76}
seaway: 1
#file {name: hills.r16, form: hills, cells: 32}
terrain: {heightmap: hills.r16, min: [-40.00, -5.00, -40.00], max: [40.00, -1.00, 40.00]}
models:
  m0: {shapes: [{cylinder: {radius: 0.845, height: 0.47}}], density: 1.01}
#file {name: m1.obj, form: trough, size: [13.64, 1.83, 3.52]}
  m1: {shapes: [{mesh: m1.obj}, {cylinder: {radius: 0.06, height: 4}, at: [3.41, 2.915, 0]}], mass: 10901}
bodies:
- {model: m1, name: b1, at: [-7.17, -6.96, 8.36], rotation: [0.131, -0.666, 0, 1]}
- {model: m0, name: b6, at: [-9.87, -6.35, 5.58]}
