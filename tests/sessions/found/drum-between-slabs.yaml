#session {seconds: 0.14}
seaway: 1
models:
  m0: {shapes: [{cylinder: {radius: 0.15, height: 0.34}}, {sphere: 0.0819, at: [0.00375, 0.115, 0]}]}
  m1: {shapes: [{box: [18.1, 4.67, 13.1]}]}
bodies:
- {model: m1, name: b0, at: [3.47, 0.49, -0.97], rotation: [-0.112, -0.668, 0, 1], motion: static}
- {model: m0, name: b1, at: [6.77, 3.10, 1.14]}
- {model: m1, name: b4, at: [6.70, 5.71, 1.09], velocity: [1.76, -4.82, -1.53]}
