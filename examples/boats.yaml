# A motor boat, a sailing boat and a swimmer in a 2 m sea. Bows point along +x.
#
#   motor_boat     throttle, rudder
#   sailing_boat   rudder, sheet: 0 to beat at 50 degrees off the wind, 1 to run before it
#   swimmer        move_x, move_y, move_z
seaway: 1

seas:
  swell: {spectrum: jonswap, height: 2, period: 8, direction: 170, seed: 7}

wind: {speed: 8, direction: 180}

water:
  - {name: ocean, kind: ocean, sea: swell, density: 1025}

models:
  motor_boat:
    shapes:
      - convex: [[3.3, 0.75, 0], [2.7, 0.1, 0], [1.5, -0.3, 0], [-2.8, -0.3, 0],
                 [2.2, 0.7, 0.75], [0.8, 0.65, 1.15], [-2.8, 0.6, 1.1],
                 [2.2, 0.7, -0.75], [0.8, 0.65, -1.15], [-2.8, 0.6, -1.1],
                 [1.9, 0.15, 0.6], [0.6, -0.03, 1], [-2.8, -0.03, 1],
                 [1.9, 0.15, -0.6], [0.6, -0.03, -1], [-2.8, -0.03, -1]]
      - convex: [[1.5, 0.5, 0.75], [1.5, 0.5, -0.75], [-1.5, 0.5, 0.95], [-1.5, 0.5, -0.95],
                 [0.6, 1.6, 0.6], [0.6, 1.6, -0.6], [-1.4, 1.6, 0.7], [-1.4, 1.6, -0.7]]
      - {box: [0.5, 0.5, 0.4], at: [-3, 0.7, 0], buoyant: false}
      - {box: [0.2, 1.1, 0.08], at: [-3, -0.05, 0], buoyant: false}
    mass: 1500
    center_of_mass: [-0.7, -0.05, 0]
    propellers:
      - {at: [-3, -0.55, 0], thrust: 9000, top_speed: 28, steer: 20}
    foils:
      - {at: [-2.9, -0.45, 0], area: 0.15, steer: 12}
      - {at: [-1.2, -0.3, 0], area: 0.4, span: 0.3}
    interiors:
      - {min: [-1.4, -0.1, -0.7], max: [0.6, 1.6, 0.7]}

  sailing_boat:
    shapes:
      - convex: [[4, 0.85, 0], [3.3, 0, 0], [1.8, -0.35, 0], [-1, -0.4, 0], [-3.4, 0.05, 0],
                 [2.4, 0.78, 0.8], [0.3, 0.7, 1.25], [-1.6, 0.68, 1.25], [-3.5, 0.7, 0.85],
                 [2.4, 0.78, -0.8], [0.3, 0.7, -1.25], [-1.6, 0.68, -1.25], [-3.5, 0.7, -0.85],
                 [2, 0, 0.55], [0.2, -0.12, 0.95], [-1.5, -0.12, 0.95], [-3.4, 0.2, 0.65],
                 [2, 0, -0.55], [0.2, -0.12, -0.95], [-1.5, -0.12, -0.95], [-3.4, 0.2, -0.65]]
      - convex: [[1.9, 0.6, 0.45], [1.9, 0.6, -0.45], [-1.2, 0.6, 0.8], [-1.2, 0.6, -0.8],
                 [0.9, 1.15, 0.4], [0.9, 1.15, -0.4], [-1.1, 1.2, 0.65], [-1.1, 1.2, -0.65]]
      - {box: [1.1, 1.8, 0.12], at: [0.1, -1.2, 0], buoyant: false}
      - {box: [0.5, 1.4, 0.05], at: [-3, -0.7, 0], buoyant: false}
      - {cylinder: {radius: 0.06, height: 8.4}, at: [1, 5.2, 0], buoyant: false}
      # The sails as they are drawn; the wind acts on `sails` below.
      - convex: [[0.9, 1.9, 0], [0.9, 9.3, 0], [-2.7, 1.9, 0], [-0.1, 3.8, 0.06]]
        sensor: true
      - convex: [[3.9, 1, 0], [1.1, 8.2, 0], [1.2, 1.4, 0], [2, 3.2, 0.06]]
        sensor: true
    mass: 2000
    center_of_mass: [-0.2, -0.45, 0]
    gyration: [1.1, 1.7, 1.9]
    damping: 0.3
    drag: 0.5                  # a fair hull, which these few flat faces only sketch
    foils:
      - {at: [0.1, -1.2, 0], area: 2, span: 1.8}
      - {at: [-3, -0.7, 0], area: 0.7, span: 1.4, steer: 25}
    sails:
      - {at: [-0.3, 4.3, 0], area: 16, angles: [18, 85]}
      - {at: [2.4, 3.5, 0], area: 13, angles: [18, 85]}
    interiors:
      - {min: [-1.2, -0.2, -0.7], max: [1.9, 1.15, 0.7]}

  swimmer:
    shapes: [{capsule: {radius: 0.3, height: 1.8}}]
    mass: 80
    swimmer: {speed: 1.5, acceleration: 4}

bodies:
  - {name: launch, model: motor_boat, at: [0, 0.5, 12], controls: {throttle: 0.5, rudder: 0.2}}
  - {name: sloop, model: sailing_boat, at: [0, 0.5, -40], rotation: [0, 0.423, 0, 0.906]}
  - {name: bather, model: swimmer, at: [0, 0, 0]}
