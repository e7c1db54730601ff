seaway: 1
tick_rate: 60
gravity: 9.81
regions: [{name: bay, min: [-50, -50, -50], max: [50, 50, 50]}]
seas:
  swell: {spectrum: jonswap, height: 2, period: 8, direction: 30, spread: 25, choppiness: 0.7, count: 8, seed: 7}
  storm: {beaufort: 8, direction: 120, count: 8}
  exact:
    waves: [{length: 20, amplitude: 1, direction: 0, phase: 0, choppiness: 0}]
water:
  - {name: ocean, kind: ocean, level: 0, sea: swell, density: 1025}
  - {name: tarn, kind: lake, level: 40, outline: [[0, 0], [50, 0], [50, 50], [0, 50]]}
  - {name: aqueduct, kind: pool, level: 20, bed: 18, outline: [[-2, -90], [2, -90], [2, 90], [-2, 90]]}
  - name: creek
    kind: river
    path: [{at: [0, 10, 0], width: 8, depth: 2, speed: 2}, {at: [200, 6, 0], width: 8, depth: 2, speed: 2}]
  - {name: cave, kind: dry, min: [-10, -30, -10], max: [10, -20, 10]}
wind: {speed: 5, direction: 30}
weather: [{tick: 600, water: ocean, sea: storm, over: 10, wind: {speed: 18, direction: 120}}]
tides: [{water: ocean, amplitude: 0.5, period: 600}]
levels: [{tick: 60, water: tarn, level: 41, over: 20}]
storms: [{tick: 100, water: ocean, at: [0, 0], velocity: [3, 0], radius: 200}]
models:
  crate: &crate {shapes: [{box: [1, 1, 1]}], density: 0.5}
  light_crate: {<<: *crate, density: 0.2}
  buoy: {shapes: [{sphere: 0.4}], density: 0.3, damping: 1}
  cabin_boat:
    shapes: [{box: [6, 1, 2]}, {box: [2, 1.5, 1.5], at: [-1, 0.9, 0]}]
    mass: 3000
    interiors:
      - {name: hold, min: [0, -0.5, -1], max: [2, 0.5, 1], open: true, pumps: [{rate: 0.1, at: [1, -0.5, 0]}]}
      - {min: [-2, -0.5, -1], max: [0, 0.5, 1], fill: 0.2, ballast: {rate: 1, max_head: 9}, holes: [{at: [0, 0, 0], area: 0.1, to: hold}]}
  yawl:
    shapes: [{box: [6, 1, 2]}]
    mass: 3000
    channels: [{name: main, start: 0.5}, {name: pod, kind: angle, start: -90}, {name: boost, kind: button}]
    propellers:
      - {at: [-3, -0.7, 0], power: 5000, efficiency: 0.6, spool: 2, steer_control: pod}
      - {at: [-3, -0.7, 0], thrust: 900, top_speed: 9, steer: 20, control: boost}
    foils: [{at: [-3, -0.7, 0], area: 0.3, control: pod, steer_time: 3}]
    sails: [{at: [0, 3, 0], area: 8, hoist: {control: main, time: 4, foot: 1}}]
  person: {shapes: [{box: 1}], channels: [{name: look, kind: angle}], swimmer: {facing: look, jump: aux_1, walks: true}}
  raft:
    shapes: [{box: [3, 0.3, 3]}]
    ladders: [{bottom: [1.5, -1, 0], top: [1.5, 0.15, 0], side: [1, 0, 0], width: 1}]
    mass: 260
    pontoons: [{at: [1, 0, 1], radius: 0.4}, {at: [-1, 0, -1], radius: 0.4}]
bodies:
  - {name: first, model: crate, at: [0, 2, 0], rotation: [0, 0, 0, 1], velocity: [0, 0, 0], spin: [0, 0, 0]}
  - {name: second, model: crate, at: [1.1, 2, 0], region: bay}
  - {model: buoy, at: [9, 0, 9], grid: {count: [2, 1, 2], step: 3}}
  - {model: yawl, at: [-20, 0, 0], channels: {main: 1, pod: 12.5, boost: 1}}
joints:
  - {kind: fixed, between: [first, second], at: [0.5, 2, 0]}
