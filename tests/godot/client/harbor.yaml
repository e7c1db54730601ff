seaway: 1
rewind: 10
rules: harbor.lua
seas:
  swell: {spectrum: jonswap, height: 0.6, period: 6, direction: 30, seed: 7}
water:
  - {name: ocean, kind: ocean, sea: swell}
models:
  boat:
    shapes: [{box: [6, 1.2, 2.4]}]
    mass: 3000
    channels: [{name: fire, kind: button}, {name: turret, kind: angle}, {name: winch}]
    propellers: [{at: [-3, -0.5, 0], thrust: 6000, steer: 30}]
  sailor:
    shapes: [{capsule: {radius: 0.3, height: 1.8}}]
    mass: 80
    channels: [{name: look, kind: angle}, {name: jump, kind: button}]
    swimmer: {facing: look, jump: jump}
  punt: {shapes: [{box: [4, 2, 2]}], mass: 900, interiors: [{min: [-2, -1, -1], max: [2, 1, 1]}]}
  quay: {shapes: [{box: [60, 4, 60]}]}
  crate: {shapes: [{box: [1, 1, 1]}], density: 0.5}
  buoy: {shapes: [{sphere: 0.5}], density: 0.4, artwork: art/buoy}
  mine: {shapes: [{sphere: 0.6}], density: 0.4, artwork: "res://art/mine.tscn"}
  ghost: {shapes: [{sphere: 0.7}], density: 0.4, artwork: art/ghost}
  intruder: {shapes: [{sphere: 0.8}], density: 0.4, artwork: ../secret.tscn}
bodies:
  - {name: boat, model: boat, values: {health: 100}}
  - {name: quay, model: quay, at: [0, 0, -100], motion: static}
  - {name: ann, model: sailor, at: [0, 2.9, -100]}
  - {name: crate, model: crate, at: [0, 0, 40]}
  - {name: beacon, model: crate, at: [10, 5, 60], rotation: [0.1, 0.7, 0.1, 0.7], motion: static}
