#session {seconds: 0.29}
seaway: 1
models:
  m0: {shapes: [{box: [0.9, 0.23, 0.23]}, {sphere: 0.232, at: [0.83, 0.0284, 0]}], density: 2.37}
  m2: {shapes: [{box: [15.15, 0.09, 2.44], at: [0, -0.975, 0]}, {box: [0.09, 2.04, 2.44], at: [-7.53, 0, 0]}, {box: [15.15, 2.04, 0.09]}, {box: [15.15, 2.04, 0.09], at: [0, 0, 1.175]}], hull: {box: [15.15, 2.04, 2.44]}, mass: 6257, restitution: 1}
bodies:
- {model: m2, name: b3, at: [-7.16, 4.53, 1.88], rotation: [-0.0709, -0.749, 0, 1], velocity: [4.72, 0, -0.272]}
- {model: m2, name: b4, at: [-10.20, 4.09, -3.37], rotation: [0.136, 0.841, 0, 1], velocity: [-0.691, 0, -0.663]}
- {model: m0, name: b6, rotation: [0.478, 0.0448, -0.872, 0.253]}
- {model: m0, name: b7, at: [-6.05, 3.73, 2.30]}
joints:
- {between: [b6, b7], local_at: [0.24, 0.0602, 0], kind: fixed}
