#session {seconds: 0.81}
seaway: 1
models:
  m0: {shapes: [{cylinder: {radius: 1.135, height: 0.25}}], mass: 928}
  m2: {shapes: [{box: [9.46, 2.43, 2.32]}, {box: [1, 1, 1], at: [-4.13, 1.715, 0]}], mass: 6030}
  m4: {shapes: [{box: [14.18, 2.48, 6.82]}]}
  m5: {shapes: [{box: [0.09, 5.56, 23.73]}]}
bodies:
- {model: m5, name: b0, at: [-9.41, -2.33, 5.97], rotation: [0, 0.401, 0, 1], motion: static}
- {model: m4, name: b1, at: [-9.66, -8.75, 11.50], motion: kinematic, spin: [0, 0.844, 0.165]}
- {model: m2, name: b3, at: [-4.94, -8.11, 11.85], rotation: [-0.289, 0.953, 0, 1]}
- {model: m0, name: b7, at: [-7.60, -5.69, 11.23], rotation: [-0.625, 0.91, 0.547, 0.529]}
