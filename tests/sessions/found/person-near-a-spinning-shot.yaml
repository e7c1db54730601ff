#session {seconds: 0.38}
seaway: 1
tick_rate: 30
models:
  m2: {shapes: [{box: [0.31, 1.01, 0.74]}], friction: 0, restitution: 1}
  m4: {shapes: [{capsule: {radius: 0.245, height: 1.8}}], channels: [{name: pod, kind: angle}, {name: fire, kind: button}], swimmer: {}}
#file {name: m5.obj, form: bowl, size: [10.56, 3.01, 4.88], cells: 5}
  m5: {shapes: [{mesh: m5.obj}], restitution: 1}
bodies:
- {model: m5, name: b1, at: [9.11, 4.23, 0.53]}
- {model: m4, name: b7, at: [11.05, 4.21, 1.45]}
- {model: m2, name: b10, at: [5.07, 14.17, 6.77], velocity: [20.9, -51.4, -32.3]}
