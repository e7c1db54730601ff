# People on a boat that is under way and leaking, on a quay, on a mesh, on a beach and in the sea.
# Those who start with controls keep them for three seconds; after that all are steered at random.
seaway: 1
tick_rate: 30
seas:
  chop: {spectrum: jonswap, height: 0.5, period: 4, direction: 30, spread: 25, count: 16, seed: 3}
terrain: {heightmap: ../fixtures/v1/bed.pgm, min: [-200, -30, -200], max: [200, 6, 200]}
water: [{name: ocean, kind: ocean, sea: chop, current: [0.1, 0]}]
wind: {speed: 6, direction: 80}

models:
  sailor: {shapes: [{capsule: {radius: 0.3, height: 1.8}}], mass: 80, swimmer: {}}
  ferry:
    shapes: [{box: [14, 2, 6]}, {box: [2, 1.5, 3], at: [-4, 1.75, 0]}, {box: [1, 0.25, 6], at: [3, 1.125, 0]}]
    mass: 60000
    propellers: [{at: [-7, -0.8, 0], thrust: 9000}]
    foils: [{at: [-6.5, -1.4, 0], area: 1, steer: 35}]
    interiors: [{name: hold, min: [-3, -1, -3], max: [3, 0.8, 3], holes: [{at: [1, -1, 1], area: 0.1}]}]
  quay:
    shapes: [{box: [10, 6, 10]}, {box: [2, 0.3, 10], at: [0, 3.15, 0]}]
    ladders: [{bottom: [5, -2, 0], top: [5, 3, 0], side: [1, 0, 0]}]
  raft: {shapes: [{box: [4, 0.5, 4]}], density: 0.4}
  rock: {shapes: [{mesh: ../fixtures/v1/wedge.obj}], mass: 1500}

bodies:
  - {model: ferry, at: [-120, 0.3, 0], controls: {throttle: 1, rudder: 0.3}}
  - {model: sailor, at: [-120, 2.3, 0], controls: {move_x: 1}}
  - {model: sailor, at: [-121, 2.3, 1], controls: {move_x: -1}}
  - {model: sailor, at: [-118, 2.3, -2], controls: {move_z: 1}}
  - {model: sailor, at: [-118, 2.3, 2], controls: {move_z: -1}}
  - {model: quay, at: [-120, 0, 60], motion: static}
  - {model: sailor, at: [-123, 3.9, 60], controls: {move_x: 1, throttle: 1}}
  - {model: sailor, at: [-114, -0.6, 60], controls: {move_x: -1}}
  - {model: raft, at: [-120, 0, -60]}
  - {model: sailor, at: [-117, -0.6, -60], controls: {move_x: -1, move_y: 1}}
  - {model: rock, at: [-120, 0.5, 120], rotation: [0.1, 0, 0.05, 1], motion: static}
  - {model: sailor, at: [-120, 2.5, 120], controls: {move_x: 0.3}}
  - {model: sailor, at: [174, 3, 0], controls: {move_x: -1, throttle: 1}}
  - {model: sailor, at: [160, 0, 0], controls: {move_x: 1}}
