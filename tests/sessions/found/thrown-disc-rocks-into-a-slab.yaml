#session {seconds: 0.13}
seaway: 1
models:
  m0: {shapes: [{cylinder: {radius: 0.68, height: 0.06}}]}
  m2: {shapes: [{sphere: 1.245}]}
  m3: {shapes: [{box: [8.06, 1.2, 4.6]}], mass: 7043}
bodies:
- {model: m2, name: b2, at: [10.69, 2.74, -5.65]}
- {model: m0, name: b3, at: [12.01, 8.66, 2.98], velocity: [-10.1, -45.2, -65.9]}
- {model: m3, name: b7, at: [13.73, 3.41, -4.24], velocity: [-2.09, -2.48, 5.09]}
