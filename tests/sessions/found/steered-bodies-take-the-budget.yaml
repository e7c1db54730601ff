#session {seconds: 2.58, threads: 2, checkpoint_seconds: 1}
seaway: 1
tick_rate: 80
notice: 0.216
rules: rules.lua
#file {name: hills.r16, form: hills, cells: 32, seed: 46, roughness: 0.08}
terrain: {heightmap: hills.r16, min: [-40.00, -4.00, -40.00], max: [40.00, -1.00, 40.00]}
seas:
  s0: {height: 0.592, direction: 101, count: 8, seed: 1, choppiness: 0.926}
  s1: {waves: [{length: 56.4, amplitude: 0.359, direction: 93.4}]}
water:
- {name: w0, kind: ocean, level: 0}
models:
#file {name: m0.obj, form: trough, size: [0.31, 0.67, 1.01], cells: 3}
  m0: {shapes: [{mesh: m0.obj}], mass: 135}
  m1: {shapes: [{box: [4.84, 2.14, 4.32]}], interiors: [{name: aft, min: [-2.178, -0.963, -1.944], max: [0, 1.07, 1.944], fill: 0.959, holes: [{at: [-1.089, -0.963, 0], area: 0.0244}]}, {name: fore, min: [0.1, -0.963, -1.728], max: [1.936, 0.856, 1.728], holes: [{at: [1.018, -0.963, 0], area: 0.38}]}], mass: 9564, foils: [{at: [-2.72, -1.07, 0], area: 0.99, steer: 35}], friction: 0.833}
#file {name: m2.obj, form: bowl, size: [18.03, 1.34, 5.59], cells: 2}
  m2: {shapes: [{mesh: m2.obj}, {box: 3, at: [0, 2.17, 0], sensor: true}], density: 0.5, friction: 0}
bodies:
- {model: m2, name: b0, at: [-8.50, -0.17, -1.57], rotation: [0, -0.213, 0, 1], motion: static}
- {model: m2, name: b1, at: [-3.64, 0.34, 2.93], motion: static}
- {model: m1, name: b2, at: [11.41, 0.56, -7.97], velocity: [4.19, 0, -2.25], controls: {throttle: -0.0219, rudder: -0.593, move_x: -0.751, move_z: -0.394, move_y: -0.126}}
- {model: m0, name: b3, at: [-9.76, 6.73, -1.15], velocity: [7.0, -38.0, -2.3], spin: [-14.9, 14.5, -29.4]}
- {model: m0, name: b4, at: [2.76, 12.01, -3.36], velocity: [-25.1, -10.6, 4.4], spin: [9.67, -25.1, -17.8]}
- {model: m0, name: b5, at: [2.72, 13.49, -3.28], rotation: [-0.459, -0.0253, -0.0604, 0.46]}
- {model: m0, name: b6, at: [9.03, 0.47, 12.91]}
- {model: m0, name: b7, at: [12.17, 2.87, -8.27]}
- {model: m0, name: b8, at: [-6.26, 0.73, -3.53]}
- {model: m0, name: b9, at: [-0.27, 1.33, 1.94], velocity: [-45.3, -8.2, -19.4], spin: [22.8, 26.5, -6.75]}
- {model: m1, name: b10, at: [12.47, 2.82, -8.65], velocity: [4.8, -2.8, 2.95]}
- {model: m1, name: b11, at: [10.65, 3.02, -8.58], velocity: [4.5, 1.18, -1.79]}
joints:
- {between: [b11, b3], local_at: [-1.65, 0.235, 0], kind: ball}
- {between: [b1, b2], local_at: [8.61, 0.636, 0], kind: fixed}
- {between: [b11, b8], local_at: [-1.13, 0.477, 0], kind: fixed}
#rules function busy() return not seaway.get_world('quiet') end
#rules function any() local all = seaway.bodies() return all[1] and seaway.body(all[math.random(#all)].id) end
#rules seaway.on('contact', function(e) local b = seaway.body(e.body) if busy() and e.speed > 2 and b and b.interiors then seaway.hole(e.body, {local_at = e.local_points[1], area = 0.0351}) end end)
#rules seaway.on('enter', function(e) local b = seaway.body(e.body) if busy() and b then seaway.impulse(b.id, {linear = {0, b.mass * 0.5, 0}}) end end)
#rules seaway.every(1.43, function() local b = any() if busy() and b then local id = seaway.spawn{model = 'm0', at = seaway.to_world(b, {0, 3, 0}), velocity = {1.81, -9.91, 0}} seaway.set(id, 'fuse', seaway.tick()) seaway.after(0.208, function() if busy() and seaway.exists(id) then seaway.remove(id) end end) end end)
#rules seaway.every(0.117, function() local b = any() if busy() and b then seaway.set_world('near', #seaway.overlaps{at = b.position, radius = 3.58}) seaway.controls(b.id, {throttle = math.random(), move_x = math.random() - 0.5}) end end)
#rules seaway.on('start', function() seaway.set_world('starts', (seaway.get_world('starts') or 0) + 1) end)
#at 0.00 link {round_trip: 5.95, jitter: 2.81, loss: 0.175, duplication: 0.05, reordering: 0.05}
#at 0.00 connect {client: 0, role: player, budget: 32000, radius: 27.1}
#at 0.00 connect {client: 1, role: observer, radius: 21.9}
#at 0.05 release {client: 1}
#at 0.20 leave {client: 1}
#at 0.25 motor {which: 0, motor: {speed: 132, torque: 61.7}}
#at 0.25 ask {client: 1, kind: point_tests, near: b9}
#at 0.30 steer {client: 0, body: b3, controls: {throttle: -0.356, rudder: 0.398, sheet: 0.325, move_x: -0.123, move_z: -0.963, move_y: -0.674}}
#at 0.40 steer {client: 1, body: b11, controls: {throttle: 0.62, rudder: -0.929, move_x: 0.886, move_z: 0.115}}
#at 0.45 steer {client: 1, body: b11, controls: {throttle: 0.31, rudder: -0.122, move_x: 0.418, move_z: -0.51}}
#at 0.55 ask {client: 1, kind: poses, near: b10, ago: 5, seen: 1}
#at 0.60 unjoin {which: 1}
#at 0.75 steer {client: 1, body: b11, controls: {throttle: -0.00398, rudder: 0.259, move_x: -0.62, move_z: -0.168, aux_1: 0.406, aux_2: -0.36}}
#at 0.90 ask {client: 0, kind: joints, near: b6}
#at 0.95 steer {client: 0, body: b3, controls: {throttle: 0.989, rudder: 0.873, move_x: -0.294, move_z: 0.949, aux_1: -0.295, aux_2: -0.241}}
#at 1.00 spawn {spawn: {model: m0, name: b12, at: [0.85, 0.37, -7.66]}}
#at 1.10 steer {client: 0, body: b2, controls: {throttle: 0.14, rudder: 0.774, move_x: -0.743, move_z: 0.472, aux_1: 0.789, aux_2: -0.555}}
#at 1.15 steer {client: 0, body: b8, controls: {throttle: 0.936, rudder: 0.155, sheet: 0.133, move_x: 0.343, move_z: 0.813, aux_1: 0.672, aux_2: -0.248}}
#at 1.20 hole {body: b2, hole: {local_at: [-0.95, -0.963, 0], area: 0.0314}}
#at 1.30 steer {client: 1, body: b11, controls: {throttle: 0.968, rudder: -0.427, sheet: 0.312, move_x: 0.21, move_z: -0.443, aux_1: 0.592, aux_2: -0.681}}
#at 1.35 bind_water {body: b12}
#at 1.35 steer {client: 0, body: b8, controls: {throttle: 0.304, rudder: 0.688, move_x: 0.379, move_z: 0.387, move_y: -0.345}}
#at 1.35 freeze {client: 1, seconds: 0.276}
#at 1.40 ask {client: 1, kind: joints, near: b7}
#at 1.45 ask {client: 0, kind: status, near: b4, ago: 5, seen: 1}
#at 1.50 send {client: 1}
#at 1.65 define {model: m0, like: m1, durable: 1}
#at 1.65 update_bodies {name: m0}
#at 1.75 steer {client: 0, body: b8, controls: {throttle: 0.314, rudder: -0.823, move_x: -0.772, move_z: -0.994, aux_1: -0.856, aux_2: -0.0581}}
#at 1.80 steer {client: 0, body: b8, controls: {throttle: -0.29, rudder: -0.754, move_x: -0.948, move_z: 0.892, move_y: 0.83}}
#at 1.80 send {client: 1}
#at 2.00 crash {torn: 0, threads: 2}
#at 2.10 send {client: 1}
#at 2.20 send {client: 0}
#at 2.25 cut {client: 0, seconds: 1.24}
#at 2.30 controls {body: b9, controls: {throttle: 0.284, rudder: -0.232, move_x: 0.662, move_z: 0.0634, move_y: 0.432}}
#at 2.30 freeze {client: 1, seconds: 1.4}
#at 2.35 motion {body: b9, motion: dynamic}
#at 2.40 steer {client: 0, body: b8, controls: {throttle: 0.0091, rudder: -0.189, move_x: 0.384, move_z: 0.913, aux_1: 0.484, aux_2: 0.977}}
#at 2.45 steer {client: 0, body: b12, controls: {throttle: 0.0773, rudder: -0.435, sheet: 0.0804, move_x: 0.0447, move_z: -0.65, move_y: -0.743, aux_1: 0.398, aux_2: -0.698}}
#at 2.45 steer {client: 1, body: b11, controls: {throttle: 0.0995, rudder: 0.137, sheet: 0.641, move_x: 0.399, move_z: -0.244}}
#at 2.50 force {body: b5, push: {linear: [-308, -583, -424]}}
