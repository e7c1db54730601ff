# The demo: boats and drifting cargo in a 2 m sea, and an island whose lake drains over a waterfall.
#
#   motor_boat     is steered by throttle and rudder
#   sailing_boat   by rudder, and sheet: 0 to beat at 45 degrees off the wind, 1 to run before it;
#                  its channel `sail` reefs it, and at 0 furls it
#   swimmer        by move_x and move_z; move_y jumps, climbs and dives, and throttle runs.
#                  The bather can climb the raft, and the stroller walk from the pier to the hills
seaway: 1

seas:
  swell: {spectrum: jonswap, height: 2, period: 8, direction: 170, spread: 25, choppiness: 0.7, seed: 7}
  storm: {beaufort: 8, direction: 200}
  calm: {spectrum: jonswap, height: 0.4, period: 4, direction: 170}
  ripple: {spectrum: jonswap, height: 0.12, period: 1.8, direction: 20, count: 8}

wind: {speed: 8, direction: 180}

terrain: {heightmap: island.png, min: [-512, -40, -256], max: [0, 88, 256]}  # see make_island.py

water:
  - {name: ocean, kind: ocean, level: 0, sea: swell, density: 1025}
  - name: tarn
    kind: lake
    level: 26
    sea: ripple
    outline: [[-224, -14], [-224, 14], [-246, 38], [-278, 38], [-300, 16], [-300, -16], [-278, -38], [-246, -38]]
  - name: creek  # it ends on a cliff, 12 m above the ocean
    kind: river
    path:
      - {at: [-240, 26, 0], width: 14, depth: 3, speed: 1.2}
      - {at: [-216, 25.4, 0], width: 14, depth: 3, speed: 2.2}
      - {at: [-190, 22, 9], width: 14, depth: 3, speed: 3}
      - {at: [-164, 17.5, -6], width: 14, depth: 3, speed: 3}
      - {at: [-140, 13, 0], width: 14, depth: 3, speed: 3}
      - {at: [-120, 12, 0], width: 14, depth: 3, speed: 4}

tides:
  - {water: ocean, amplitude: 0.3, period: 1200, phase: 90}

models:
  crate: {shapes: [{box: [1, 1, 1]}], density: 0.5}
  barrel: {shapes: [{cylinder: {radius: 0.35, height: 1}}], density: 0.4}
  buoy: {shapes: [{sphere: 0.4}], density: 0.3}
  raft: {shapes: [{box: [6, 0.7, 6]}], density: 0.25, friction: 1}
  pier:
    shapes:
      - {box: [30, 0.4, 3], at: [0, 2.6, 0]}
      - {cylinder: {radius: 0.3, height: 12}, at: [14, -3.5, 0]}
      - {cylinder: {radius: 0.3, height: 12}, at: [5, -3.5, 0]}
      - {cylinder: {radius: 0.3, height: 12}, at: [-4, -3.5, 0]}
      - {box: [10, 0.2, 2], at: [-19.9, 2, 0], rotation: [0, 0, 0.0698, 0.9976]}  # to the beach
    mass: 20000
    ladders: [{bottom: [15, -1.5, 0.9], top: [15, 2.8, 0.9], side: [1, 0, 0]}]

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
    propellers:  # an outboard of 90 hp, whose leg is the first foil
      - {at: [-3, -0.55, 0], power: 67000, radius: 0.17, spool: 1, steer: 30}
    foils:
      - {at: [-2.9, -0.45, 0], area: 0.15, steer: 30}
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
    channels: [{name: sail, start: 1}]
    foils:  # a blade's lift acts a quarter of the way back from its leading edge
      - {at: [0.375, -1.2, 0], area: 2, span: 1.8}
      - {at: [-2.875, -0.7, 0], area: 0.7, span: 1.4, steer: 25}
    sails:
      - {at: [-0.3, 4.3, 0], area: 16, hoist: {control: sail, foot: 1.9}}
      - {at: [2.4, 3.5, 0], area: 13, hoist: {control: sail, foot: 1.2}}
    interiors:
      - {min: [-1.2, -0.2, -0.7], max: [1.9, 1.15, 0.7]}

  swimmer:
    shapes: [{capsule: {radius: 0.3, height: 1.8}}]
    mass: 80
    swimmer: {speed: 1.5, acceleration: 4}

bodies:
  - {name: launch, model: motor_boat, at: [10, 0.5, -14], controls: {throttle: 0.35, rudder: 0.5}}
  - {name: sloop, model: sailing_boat, at: [6, 0.5, 14], rotation: [0, -0.423, 0, 0.906]}
  - {name: bather, model: swimmer, at: [-6, 0, 4]}
  - {name: raft, model: raft, at: [-12, 0.5, -8]}
  - {name: cargo, model: crate, at: [-12.6, 1.4, -8], grid: {count: [2, 1, 1], step: 1.2}}
  - {name: castaway, model: swimmer, at: [-12, 1.75, -6.2], carrier: raft}
  - {name: marker, model: buoy, at: [-24, 0, 10]}
  - {name: pier, model: pier, at: [-92, 0, 62], motion: static}
  - {name: traveller, model: crate, at: [-232, 26.5, 0]}  # it rides the creek down to the sea
  - {name: crate, model: crate, at: [-64, 1, -118], grid: {count: [14, 1, 9], step: 9}}
  - {name: barrel, model: barrel, at: [-50, 1, 34], grid: {count: [6, 1, 6], step: 8}}
  - {name: buoy, model: buoy, at: [-45, 1, 92], grid: {count: [12, 1, 8], step: 8}}
  - {name: stroller, model: swimmer, at: [-85, 3.7, 62]}

joints:
  - {kind: rope, between: [marker], at: [-24, -32, 10], length: 36}
