seaway: 1
regions: [{name: east, min: [0, -500, -5000], max: [5000, 500, 5000]}]
water: [{name: ocean, kind: ocean}]
models:
  boat:
    shapes: [{box: [6, 1.2, 2.2]}]
    mass: 2500
    center_of_mass: [0, -0.4, 0]
    propellers: [{at: [-2.8, -0.7, 0], power: 60000}]
bodies: [{name: boat, model: boat, at: [200, 0.4, 0]}]
