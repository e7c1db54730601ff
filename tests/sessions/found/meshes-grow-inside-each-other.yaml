#session {seconds: 0.35}
seaway: 1
tick_rate: 20
notice: 0.384
region_size: 16
regions: [{name: west, min: [-14.00, -50.00, -14.00], max: [0.00, 50.00, 14.00]}, {name: east, min: [0.00, -50.00, -14.00], max: [14.00, 50.00, 14.00]}]
#file {name: hills.r16, form: hills, cells: 64, seed: 51, roughness: 0}
terrain: {heightmap: hills.r16, min: [-40.00, -2.00, -40.00], max: [40.00, 4.00, 40.00]}
seas:
  s0: {beaufort: 2.64, direction: 150, count: 8, seed: 3, choppiness: 0.0821}
  s1: {waves: [{length: 24.5, amplitude: 0.831, direction: 237}, {length: 2.59, amplitude: 0.03}]}
water:
- {name: w0, kind: ocean, sea: s0, level: 0, current: [-0.15, -0.555]}
weather: [{tick: 2, water: w0, sea: s1, over: 0}]
models:
  m0: {shapes: [{box: [1.04, 0.41, 1.08]}], mass: 500}
  m1: {shapes: [{box: [2.13, 0.15, 0.25]}], mass: 45.7, drag: 0.537, friction: 0, restitution: 1, least_impulse: 13.2}
#file {name: m2.obj, form: hull, size: [4.7, 2.42, 2.77], cells: 5}
  m2: {shapes: [{convex_around: m2.obj}], mass: 9720, propellers: [{at: [-2.35, -1.21, 0], power: 2.99e+04}], foils: [{at: [-2.65, -1.21, 0], area: 0.154, steer: 35, steer_time: 1}, {at: [0, -1.71, 0], area: 0.51}], ladders: [{bottom: [0, -1.21, 1.385], top: [0, 1.21, 1.385], side: [0, 0, 1]}], friction: 1.44}
  m3: {shapes: [{box: [6.02, 0.05, 5.12], at: [0, -1.105, 0]}, {box: [0.05, 2.26, 5.12], at: [-2.985, 0, 0]}, {box: [6.02, 2.26, 0.05], at: [0, 0, -2.535]}, {box: [0.05, 2.26, 5.12], at: [2.985, 0, 0]}, {box: [6.02, 2.26, 0.05], at: [0, 0, 2.535]}], hull: {box: [6.02, 2.26, 5.12]}, interiors: [{name: aft, min: [-2.96, -1.08, -2.51], max: [2.96, 1.13, 2.51], open: true, holes: [{at: [0, -1.08, 0], area: 0.024}], pumps: [{rate: 0.0785}]}], mass: 22025, propellers: [{at: [-3.01, -1.13, 0], thrust: 2.22e+04, steer: 30}], foils: [{at: [-3.31, -1.13, 0], area: 0.147, steer: 35}], sails: [{at: [0, 3.37, 0], area: 7.66}], ladders: [{bottom: [0, -1.13, 2.56], top: [0, 1.13, 2.56], side: [0, 0, 1]}]}
  m4: {shapes: [{box: [0.03, 6.21, 18.33]}], density: 0.5, ladders: [{bottom: [0, -3.105, 9.165], top: [0, 3.105, 9.165], side: [0, 0, 1]}], friction: 0, layers: 1, mask: {except: [1]}}
#file {name: m5.obj, form: stairs, size: [19.31, 2.08, 7.55], cells: 3}
  m5: {shapes: [{mesh: m5.obj}], density: 0.5, ladders: [{bottom: [0, -1.04, 3.775], top: [0, 1.04, 3.775], side: [0, 0, 1]}], friction: 1.31, restitution: 1}
bodies:
- {model: m5, name: b0, at: [-5.56, 2.18, 11.92], cohesion: crew, motion: static}
- {model: m4, name: b1, at: [10.59, 3.81, 0.12], motion: static, values: {health: 100}}
- {model: m3, name: b2, at: [3.34, 2.78, -6.10], rotation: [0, 0.203, 0, 1], velocity: [7.39, 0, -1.43], controls: {throttle: -0.41, rudder: 0.52, sheet: 0.0757, move_x: 0.979, move_z: 0.948, move_y: -0.181, aux_1: 0.263, aux_2: 0.0468}}
- {model: m2, name: b3, at: [6.95, 3.70, -3.17], velocity: [-6.15, 0, -2.06], controls: {throttle: 0.276, rudder: -0.867, move_x: 0.763, move_z: 0.783, aux_1: 0.539, aux_2: 0.355}}
- {model: m2, name: b4, at: [-3.32, 4.48, 11.33]}
- {model: m0, name: b5, at: [11.33, 6.76, 1.92], velocity: [-27.6, -109.36, -66.9], spin: [-25.9, 11.3, -26]}
- {model: m0, name: b6, at: [6.18, 5.18, -3.41], velocity: [5.19, -4.08, 3.51]}
- {model: m0, name: b7, at: [4.21, 8.49, 5.05], velocity: [-29.9, -15.9, 24.9], spin: [21.7, -12, 7.72]}
- {model: m0, name: b8, at: [0.67, 2.78, -8.95], rotation: [0.725, 0.391, -0.88, 0.803]}
- {model: m1, name: b9, at: [-2.22, 3.39, 9.96]}
- {model: m0, name: b10, at: [-1.8836, 3.97, 10.00], region: east}
joints:
- {between: [b10, b0], local_at: [0.316, 0.106, 0], kind: rope, local_to: [0, 0.122, 0], breaking_force: 6.88e+03}
#at 0.05 pin {body: b5, name: "grid:-1,0"}
#at 0.10 define {model: m0, like: m5}
#at 0.10 update_bodies {name: m0}
#at 0.20 spawn {spawn: {model: m0, name: b11, at: [7.81, 8.77, 6.41], velocity: [-8.0, -10.7, -22.4], spin: [-27.1, 9.42, -14]}, durable: 1}
