#session {seconds: 0.08}
seaway: 1
rules: rules.lua
regions: [{name: west, min: [-14.00, -50.00, -14.00], max: [0.00, 50.00, 14.00]}, {name: east, min: [0.00, -50.00, -14.00], max: [14.00, 50.00, 14.00]}]
wind: {speed: 5.53}
models:
  m0: {shapes: [{cylinder: {radius: 0.5, height: 0.43}}]}
  m1: {shapes: [{box: [0.37, 0.14, 0.95]}]}
  m2: {shapes: [{box: [7.17, 0.27, 2.61], at: [0, -0.68, 0]}, {box: [7.17, 1.63, 0.27], at: [0, 0, 1.17]}]}
  m3: {shapes: [{box: [0.02, 8.05, 14.73]}]}
bodies:
- {model: m3, name: b0, at: [-12.10, 1.75, 7.14], motion: static}
- {model: m2, name: b1, region: east}
- {model: m2, name: b2, at: [-12.95, 2.51, -1.00], region: west, velocity: [-7.76, 0, -3.75]}
- {model: m0, name: b3, at: [-12.10, 6.02, 6.94]}
- {model: m1, name: b7, at: [-11.31, 2.25, -1.52]}
- {model: m0, name: b10, at: [-12.43, 2.13, 2.45]}
joints:
- {between: [b1, b7], kind: rope}
- {between: [b3, b2], kind: fixed}
#rules function busy() return not seaway.get_world('quiet') end
#rules seaway.on('contact', function(e) if busy() and e.other and seaway.exists(e.body) and seaway.exists(e.other) and #seaway.joints() < 8 and math.random(3) == 1 then seaway.join{kind = 'ball', between = {e.body, e.other}, at = e.position} end end)
