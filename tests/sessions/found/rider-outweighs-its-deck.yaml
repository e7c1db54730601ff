#session {seconds: 1.73}
seaway: 1
models:
  m0: {shapes: [{box: [2.33, 0.17, 1.04]}]}
bodies:
- {model: m0, name: b1, at: [-5.88, 0.56, -11.23]}
#at 1.50 spawn {spawn: {model: m0, name: b7, at: [3.65, 10.20, 13.01]}}
#at 1.70 board {body: b1, carrier: b7}
