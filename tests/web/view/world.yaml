# Each thing that tests/web/test_three.py looks at has a place of its own.
seaway: 1
seas: {swell: {waves: [{length: 40, amplitude: 1}, {length: 17, amplitude: 0.3, direction: 70}]}}
water:
  - {name: ocean, kind: ocean, sea: swell}
  - {name: tarn, kind: lake, level: 40, bed: 20, outline: [[100, 0], [140, 0], [140, 40], [100, 40]]}
  - name: race
    kind: river
    path: [{at: [200, 30, 0], width: 12, depth: 6}, {at: [260, 24, 0], width: 12, depth: 6}]
terrain: {heightmap: isle.pgm, min: [-100, -30, 200], max: [100, 30, 400]}
models:
  dock:
    shapes: [{box: [12, 8, 12]}]
    interiors: [{name: hold, min: [-5, -4, -5], max: [5, 4, 5]}]
  wet_dock:
    shapes: [{box: [12, 8, 12]}]
    interiors: [{name: hold, min: [-5, -4, -5], max: [5, 4, 5], fill: 0.25}]
  block: {shapes: [{box: [2, 2, 2]}]}
  wedge: {shapes: [{mesh: wedge.obj}]}
  sloop: {shapes: [{box: [4, 1, 2]}], sails: [{at: [0, 4, 0], area: 16}]}
  post: {shapes: [{sphere: 0.1}]}
bodies:
  - {name: dock, model: dock, at: [0, 0, 100], motion: static}
  - {name: wet_dock, model: wet_dock, at: [0, 0, 140], motion: static}
  - {model: block, at: [0, 10, -100], grid: {count: [4, 1, 3], step: 4}, motion: static}
  - {name: wedge, model: wedge, at: [-50, 10, 0], motion: static}
  - {name: sloop, model: sloop, at: [-50, 10, 50], motion: static}
  - {name: left, model: post, at: [-100, 20, 0], motion: static}
  - {name: right, model: post, at: [-90, 20, 0], gravity_scale: 0}
joints:
  - {kind: rope, between: [left, right], at: [-100, 20, 0], to: [-90, 20, 0], length: 12}
