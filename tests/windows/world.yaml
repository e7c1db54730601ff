# What player_windows.c plays in. Nothing touches the crates or the launch, so they are predicted.
seaway: 1
rewind: 5
seas: {swell: {spectrum: jonswap, height: 0.6, period: 6, count: 32, seed: 5}}
water: [{name: ocean, kind: ocean, sea: swell}]
wind: {speed: 5, direction: 40}
models:
  crate: {shapes: [{box: [1, 1, 1]}], density: 0.5}
  boat:
    shapes: [{mesh: ../fixtures/v1/wedge.obj}]
    mass: 1500
    propellers: [{at: [-2, -0.45, 0], thrust: 9000}]
    foils: [{at: [-1.9, -0.7, 0], area: 0.4, steer: 35}]
  barge: {shapes: [{box: [20, 2, 60]}], density: 0.4}
  sailor: {shapes: [{capsule: {radius: 0.3, height: 1.8}}], mass: 80, swimmer: {}}
bodies:
  - {name: boat, model: boat, at: [0, 0, 0]}
  - {name: raft, model: crate, at: [-6, 0, 4]}
  - {name: barge, model: barge, at: [0, 0.2, 100]}
  - {name: sailor, model: sailor, at: [0, 2.2, 100]}
  - {name: crate, model: crate, at: [0, 1, -60], spin: [0.5, 1, 2]}
  - {model: crate, at: [20, 0, -60]}
  - {model: crate, at: [40, 0, -60]}
  - {name: launch, model: boat, at: [0, 0, -120], controls: {throttle: 0.1, rudder: 0.5}}
joints:
  - {kind: rope, between: [boat, raft], length: 7.5}
