#session {seconds: 5}
seaway: 1
tick_rate: 69
gravity: 11.3
seas:
  s0: {height: 0.421, direction: 258, seed: 3}
water:
- {name: w0, kind: ocean, sea: s0, density: 1300}
models:
  m1: {shapes: [{box: [0.83, 0.18, 0.37]}]}
  m2: {hull: {box: [9.78, 1.74, 2.28]}, channels: [{name: pod, kind: angle}]}
  m3: {shapes: [{box: [8.93, 1.18, 3.73]}], interiors: [{min: [-4.0185, -0.531, -1.6785], max: [0, 0.59, 1.6785]}, {min: [0.1, -0.531, -1.492], max: [3.572, 0.472, 1.492], fill: 0.347, holes: [{at: [1.836, -0.531, 0], area: 0.0318}]}], mass: 9382, channels: [{name: main, start: 1}, {name: pod}, {name: fire}]}
bodies:
- {model: m3, name: b0, at: [-3.77, 0.51, 4.43]}
- {model: m3, name: b1, rotation: [0, -0.665, 0, 1]}
- {model: m2, name: b2, at: [10.41, 0.49, 0.29], velocity: [2.02, 0, -0.602]}
- {model: m1, name: b3, at: [-12.27, 0.59, -5.71]}
#at 0.00 connect {client: 1, role: player, predicted: 3, budget: 32000}
#at 0.00 steer {client: 1, body: b1, channels: [-7.72e+03, -6.48e+03, 1]}
#at 0.20 hole {body: b0, hole: {local_at: [-2.73, -0.531, 0], area: 0.0103}}
#at 1.00 hole {body: b0, hole: {local_at: [0.217, -0.531, 0], area: 0.011}}
#at 1.20 steer {client: 1, body: b2}
#at 2.00 spawn {spawn: {model: m1, name: b6, at: [-2.98, 1.47, -12.58]}}
#at 2.10 steer {client: 1, body: b6}
