# What the cases play in.
seaway: 1
rules: rules.lua
rewind: 3
seas:
  swell: {spectrum: jonswap, height: 0.4, period: 6, count: 16, seed: 5, direction: 30}
water:
  - {name: ocean, kind: ocean, sea: swell}
  - {name: tarn, kind: lake, level: 20, bed: 15, outline: [[300, 300], [340, 300], [340, 340], [300, 340]]}
wind: {speed: 5, direction: 30}
regions: [{name: harbor, min: [-50, -50, -50], max: [50, 50, 50]}]
values: {round: 1, motto: "Sjøen – 海", open: true}
models:
  crate: {shapes: [{box: [1, 1, 1]}], density: 0.5}
  boat:
    artwork: res://boats/sloop.glb
    shapes: [{box: [5, 1, 2]}]
    mass: 1500
    propellers: [{at: [-2.4, -0.45, 0], thrust: 4000, spool: 0.3}]
    foils: [{at: [-2.4, -0.7, 0], area: 0.4, steer: 35, steer_time: 0.2}]
    channels: [{name: aim, kind: angle}, {name: fire, kind: button}, {name: trim}]
  lighter:
    shapes: [{box: [10, 3, 5]}]
    mass: 50000
    interiors: [{name: hold, min: [-2, -1.5, -2.5], max: [2, 1.5, 2.5]}]
  quay: {shapes: [{box: [40, 2, 20]}], density: 1}
  sailor:
    shapes: [{capsule: {radius: 0.3, height: 1.8}}]
    mass: 80
    channels: [{name: look, kind: angle}]
    swimmer: {facing: look}
bodies:
  - {name: launch, model: boat, at: [10, 0.3, 0], values: {health: 100}}
  - {name: lighter, model: lighter, at: [0, 0.5, -60]}
  - {name: bøye, model: crate, at: [30, 0, -30]}
  - {name: quay, model: quay, at: [40, 1, 80], motion: static}
  - {name: sailor, model: sailor, at: [30, 2.95, 80]}
joints:
  - {kind: rope, between: [bøye], at: [30, 0, -30], to: [31, -3, -30], length: 5}
