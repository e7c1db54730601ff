#session {seconds: 0.94}
seaway: 1
#file {name: hills.r16, form: hills, cells: 64, seed: 67}
terrain: {heightmap: hills.r16, min: [-40.00, -8.00, -40.00], max: [40.00, 4.00, 40.00]}
models:
  m0: {shapes: [{cylinder: {radius: 0.335, height: 0.3}}], friction: 0}
  m1: {shapes: [{box: [9.78, 1.84, 3.62]}, {cylinder: {radius: 0.06, height: 4}, at: [2.445, 2.92, 0]}]}
bodies:
- {model: m1, name: b1, at: [-12.01, -10.64, 5.29]}
- {model: m0, name: b3, at: [-11.84, -9.48, 5.85], rotation: [0.899, -0.0772, -0.53, 0.245]}
