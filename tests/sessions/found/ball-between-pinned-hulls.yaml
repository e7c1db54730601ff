#session {seconds: 0.98}
seaway: 1
tick_rate: 30
regions: [{name: west, min: [-14.00, -50.00, -14.00], max: [0.00, 50.00, 14.00]}, {name: east, min: [0.00, -50.00, -14.00], max: [14.00, 50.00, 14.00]}]
water:
- {name: w1, kind: lake, density: 800, outline: [[-5.6, -7.4], [14.9, -7.4], [14.9, 13.1], [-5.6, 13.1]], level: 3}
models:
  m0: {shapes: [{box: [1.38, 0.81, 0.49]}], friction: 0.0941}
  m1: {shapes: [{sphere: 0.228}], density: 0.306}
  m2: {shapes: [{box: [6.75, 2.49, 2.91]}], mass: 8882, ladders: [{bottom: [0, -1.245, 1.455], top: [0, 1.245, 1.455], side: [0, 0, 1]}]}
bodies:
- {model: m2, name: b0, at: [2.54, 1.71, 2.04], region: east, velocity: [-6.06, 0, -2.01]}
- {model: m1, name: b1, at: [0.54, 3.93, 1.24], region: west}
- {model: m2, name: b2, at: [0.35, 5.73, 1.41], velocity: [5.9, -5.71, 1.68]}
- {model: m0, name: b4, at: [2.31, 3.41, 2.34]}
joints:
- {between: [b1], local_at: [-0.0685, 0.4, 0], kind: rope, to: [1.54, 8.01, 1.24]}
#at 0.45 crash {}
#at 0.85 remove {body: b0}
