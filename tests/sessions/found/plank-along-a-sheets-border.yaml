#session {seconds: 1.14}
seaway: 1
models:
  m3: {shapes: [{box: [14.36, 0.06, 3.83], at: [0, -0.525, 0]}, {box: [14.36, 1.11, 0.06], at: [0, 0, 1.885]}], hull: {box: [14.36, 1.11, 3.83]}, interiors: [{min: [-7.12, -0.495, -1.855], max: [7.12, 0.555, 1.855], fill: 0.0743}], channels: [{name: main}, {name: pod, kind: angle}]}
#file {name: m5.obj, form: stairs, size: [6.17, 4.72, 7.64], cells: 3}
  m5: {shapes: [{mesh: m5.obj}]}
bodies:
- {model: m5, name: b1}
- {model: m3, name: b2, at: [1.27, -5.51, -3.83]}
joints:
- {between: [b1, b2], local_at: [-2.77, 1.62, 0], kind: rope, length: 1.2}
