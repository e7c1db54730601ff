#session {seconds: 0.53}
seaway: 1
models:
  m0: {shapes: [{cylinder: {radius: 0.685, height: 0.22}}], restitution: 0.924}
  m1: {shapes: [{box: [15.94, 0.06, 2.69], at: [0, -1.07, 0]}, {box: [0.06, 2.2, 2.69], at: [-7.94, 0, 0]}, {box: [15.94, 2.2, 0.06], at: [0, 0, -1.315]}], hull: {box: [15.94, 2.2, 2.69]}, mass: 24088, channels: [{name: pod, kind: angle}], restitution: 1}
bodies:
- {model: m1, name: b0, at: [5.70, -4.98, -8.46], velocity: [-7.07, 0, 2.48]}
- {model: m1, name: b4, at: [2.42, -3.31, -7.92], spin: [-1.11, -5.2, -7.33]}
- {model: m0, name: b6, at: [2.51, -4.32, -8.14]}
