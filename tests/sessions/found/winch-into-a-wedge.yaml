#session {seconds: 0.79}
seaway: 1
gravity: 24
#file {name: hills.r16, form: hills, cells: 16, seed: 47, roughness: 0.02}
terrain: {heightmap: hills.r16, min: [-40.00, -4.00, -40.00], max: [40.00, 4.00, 40.00]}
seas:
  s0: {height: 2.58, direction: 172, count: 16, choppiness: 0.139}
water:
- {name: w0, kind: ocean, sea: s0}
- {name: w1, kind: river, path: [{at: [-25.00, 3.17, 0.00], width: 7.06}, {at: [-5.18, 1.58, 5.52], width: 7.99, speed: 0.336}, {at: [13.61, 0.65, -1.13], width: 8.12, speed: 5.62}, {at: [29.07, 0.22, 0.79], width: 11.9}]}
models:
#file {name: m1.obj, form: hull, cells: 5}
  m1: {shapes: [{mesh: m1.obj}], density: 0.467, friction: 0.837}
  m3: {shapes: [{box: [5.44, 0.09, 4.34], at: [0, -0.825, 0]}, {box: [0.09, 1.74, 4.34], at: [-2.675, 0, 0]}, {box: [5.44, 1.74, 0.09], at: [0, 0, -2.125]}, {box: [0.09, 1.74, 4.34], at: [2.675, 0, 0]}, {box: [5.44, 1.74, 0.09], at: [0, 0, 2.125]}], hull: {box: [5.44, 1.74, 4.34]}, interiors: [{min: [-2.63, -0.78, -2.08], max: [2.63, 0.87, 2.08], open: true, holes: [{at: [0, -0.78, 0], area: 0.0581}]}], mass: 13235, center_of_mass: [0, -0.289, 0], propellers: [{at: [-2.72, -0.87, 0], thrust: 3.94e+04}], foils: [{at: [-3.02, -0.87, 0], area: 0.49, steer: 35}]}
  m4: {shapes: [{capsule: {radius: 0.207, height: 1.8}}], mass: 118, channels: [{name: pod, kind: angle}, {name: fire, kind: button}], swimmer: {}}
#file {name: m5.obj, form: trough, size: [7.63, 2.59, 5.31]}
  m5: {shapes: [{mesh: m5.obj}]}
bodies:
- {model: m5, name: b0, at: [-1.68, 0.74, 1.77], motion: static}
- {model: m3, name: b1, at: [-13.34, 0.51, -1.43], velocity: [-6.56, 0, -2.94]}
- {model: m3, name: b2, at: [4.30, 0.43, 2.89], rotation: [0, -0.778, 0, 1], controls: {throttle: 0.915}}
- {model: m1, name: b5, at: [-11.70, 0.25, -0.27]}
- {model: m4, name: b6, at: [-12.08, 2.38, -0.34], controls: {move_x: -0.668, move_z: 0.389}}
joints:
- {between: [b6, b2], local_at: [-0.159, 0.215, 0], kind: rope, local_to: [0, 0.0301, 0]}
- {between: [b0, b1], local_at: [-3.04, 1.03, 0], kind: hinge, axis: [1, 0, -1], limits: [-83.2, 86.7]}
#at 0.10 winch {winch: {length: 1.15, speed: 1.55}}
