#session {seconds: 1}
seaway: 1
models:
  m0: {shapes: [{box: [0.4, 0.3, 1]}]}
  m1: {shapes: [{sphere: 0.6}]}
  m2: {shapes: [{capsule: {radius: 0.6, height: 2}}]}
bodies:
- {model: m0, name: b0, motion: static}
- {model: m1, name: b1, at: [0.21, 1.5, 0]}
- {model: m0, name: b2, at: [10, 0, 0], motion: static}
- {model: m2, name: b3, at: [10.21, 2.5, 0]}
