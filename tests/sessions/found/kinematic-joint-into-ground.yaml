#session {seconds: 1.34}
seaway: 1
rules: rules.lua
#file {name: hills.r16, form: hills, cells: 16, seed: 64}
terrain: {heightmap: hills.r16, min: [-40.00, -8.00, -40.00], max: [40.00, 4.00, 40.00]}
models:
#file {name: m0.obj, form: trough}
  m0: {shapes: [{convex_around: m0.obj}], friction: 0.00264}
#file {name: m2.obj, form: trough}
  m2: {shapes: [{convex_around: m2.obj}], mass: 5.87}
  m3: {shapes: [{box: [5.31, 2.21, 5.77]}], mass: 16029, channels: [{name: pod}], least_impulse: 166}
  m4: {shapes: [{capsule: {radius: 0.225, height: 1.8}}], mass: 94.7, channels: [{name: pod, kind: angle}, {name: fire, kind: button}]}
  m5: {shapes: [{box: [4.2, 2.06, 12.06]}]}
bodies:
- {model: m5, name: b0, at: [10.38, -1.88, 5.12], rotation: [0, -0.0292, 0, 1], motion: kinematic, spin: [0, 0.565, 0.152]}
- {model: m3, name: b1, at: [7.95, -1.96, 5.82], velocity: [-5.67, 0, -3.57]}
- {model: m4, name: b2, at: [7.24, 0.14, 6.90]}
- {model: m0, name: b3, at: [12.12, -1.87, 13.25], rotation: [0.65, 0.557, -0.807, 0.907]}
- {model: m0, name: b4, at: [6.26, -0.60, 4.78]}
- {model: m2, name: b5, at: [6.64, -0.23, 5.12], gravity_scale: 2.03}
#rules function busy() return not seaway.get_world('quiet') end
#rules seaway.on('contact', function(e) if busy() and e.other and seaway.exists(e.body) and seaway.exists(e.other) and #seaway.joints() < 8 and math.random(3) == 1 then seaway.join{kind = 'fixed', between = {e.body, e.other}, at = e.position} end end)
