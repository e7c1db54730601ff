# A harbour with one of everything that the JavaScript client shows.
seaway: 1
rules: game.lua
rewind: 10
seas:
  swell: {spectrum: jonswap, height: 0.6, period: 5, direction: 30, count: 16, seed: 3}
  gale: {beaufort: 6, count: 8}
terrain: {heightmap: bed.pgm, min: [-200, -30, -200], max: [200, 6, 200]}
water:
  - {name: ocean, kind: ocean, sea: swell}
  - {name: "<b>pool</b>", kind: pool, level: 20, bed: 18, outline: [[0, 0], [8, 0], [8, 8], [0, 8]]}
wind: {speed: 7, direction: 90}
models:
  boat:
    shapes: [{box: [6, 1.5, 2.5]}]
    mass: 4000
    artwork: boats/skúta.glb
    channels: [{name: main, start: 0.25}, {name: aim, kind: angle}, {name: fire, kind: button}]
    propellers: [{at: [-3, -0.6, 0], thrust: 9000}]
    sails: [{at: [0, 2, 0], area: 1, control: main}]
    interiors: [{name: hold, min: [-2, -0.75, -1], max: [2, 0.75, 1]}]
  crate: {shapes: [{box: [1, 1, 1]}], density: 0.5}
  quay: {shapes: [{box: [8, 4, 8]}]}
  wreck: {shapes: [{mesh: wedge.obj}], mass: 1500}
  person: {shapes: [{capsule: {radius: 0.3, height: 1.8}}], mass: 80, swimmer: {}}
bodies:
  - {name: "Bjørn's crate", model: crate, at: [-120, 0.2, 40], values: {cargo: rum}}
  - {name: Åsa, model: crate, at: [-120, 0.2, 50]}
  - {name: quay, model: quay, motion: static, at: [-120, 0, 80]}
  - {name: sailor, model: person, at: [-120, 2.9, 80]}
