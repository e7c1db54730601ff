# Broadside's world. The rules make the ships and the loot, and run the weather. See README.md.
seaway: 1
rules: rules/main.lua

seas:
  calm: {height: 0.35, period: 4, direction: 90, count: 24}
  breeze: {height: 0.9, period: 5, direction: 80, count: 24}
  gale: {height: 1.7, period: 6.5, direction: 100, count: 24}
  storm: {height: 2.8, period: 7.5, direction: 90, count: 24, choppiness: 0.9}
water:
  - {name: sea, kind: ocean, sea: calm, density: 1025}
wind: {speed: 8, direction: 90}

terrain: {heightmap: islands.png, min: [-320, -16, -320], max: [320, 48, 320]}  # make_islands.py

values:
  {home_x: 0, home_z: 0, home_radius: 28, chart_radius: 300, goal: 400, computer_captains: 3,
   weather: calm, weather_from: calm, weather_since: 0, weather_settled: 0}

# Layers: 0 is ships and land, 1 balls, 2 loot and 3 sailors.
models:
  ship:
    shapes:
      - convex: [[6.5, 1.1, 0], [5.4, -0.2, 0], [4, -0.9, 0], [-4.6, -0.9, 0], [-5.3, -0.2, 0],
                 [4.6, 1.1, 1.3], [2.2, 1.1, 2], [-3, 1.1, 2], [-5.5, 1.1, 1.5],
                 [4.6, 1.1, -1.3], [2.2, 1.1, -2], [-3, 1.1, -2], [-5.5, 1.1, -1.5],
                 [4, -0.1, 0.95], [2, -0.2, 1.8], [-3, -0.2, 1.8], [-5.3, 0.1, 1.2],
                 [4, -0.1, -0.95], [2, -0.2, -1.8], [-3, -0.2, -1.8], [-5.3, 0.1, -1.2],
                 [1.8, -0.7, 1], [-2.8, -0.7, 1], [1.8, -0.7, -1], [-2.8, -0.7, -1]]
      # The rails, from bow to stern. Each to port mirrors the one before it.
      - &bow_rail
        convex: [[6.5, 1.1, 0], [4.6, 1.1, 1.3], [6.3, 1.1, 0], [4.55, 1.1, 1.18],
                 [6.5, 1.6, 0], [4.6, 1.6, 1.3], [6.3, 1.6, 0], [4.55, 1.6, 1.18]]
        buoyant: false
      - {<<: *bow_rail, scale: [1, 1, -1]}
      - &fore_rail
        convex: [[4.6, 1.1, 1.3], [2.2, 1.1, 2], [4.55, 1.1, 1.18], [2.2, 1.1, 1.88],
                 [4.6, 1.6, 1.3], [2.2, 1.6, 2], [4.55, 1.6, 1.18], [2.2, 1.6, 1.88]]
        buoyant: false
      - {<<: *fore_rail, scale: [1, 1, -1]}
      - {box: [3.2, 0.5, 0.12], at: [0.6, 1.35, 1.94], buoyant: false}
      - {box: [3.2, 0.5, 0.12], at: [0.6, 1.35, -1.94], buoyant: false}
      - {box: [1, 0.5, 0.12], at: [-2.5, 1.35, 1.94], buoyant: false}
      - {box: [1, 0.5, 0.12], at: [-2.5, 1.35, -1.94], buoyant: false}
      - &aft_rail
        convex: [[-3, 1.1, 2], [-5.5, 1.1, 1.5], [-3, 1.1, 1.88], [-5.5, 1.1, 1.38],
                 [-3, 1.6, 2], [-5.5, 1.6, 1.5], [-3, 1.6, 1.88], [-5.5, 1.6, 1.38]]
        buoyant: false
      - {<<: *aft_rail, scale: [1, 1, -1]}
      - {box: [0.12, 0.5, 3], at: [-5.44, 1.35, 0], buoyant: false}
      - {cylinder: {radius: 0.14, height: 8.9}, at: [1, 5.55, 0], buoyant: false}
    mass: 16000
    center_of_mass: [-0.4, -0.9, 0]
    gyration: [1.5, 2.6, 2.8]
    drag: 0.15  # far livelier than a real one
    friction: 0.05
    least_impulse: 100
    ladders:
      - {bottom: [-1.5, -1.4, 2], top: [-1.5, 1.1, 2], side: [0, 0, 1], width: 1}
      - {bottom: [-1.5, -1.4, -2], top: [-1.5, 1.1, -2], side: [0, 0, -1], width: 1}
    channels:
      - {name: pump, kind: button}
      - {name: fire, kind: button}
      - {name: port, kind: button}
      - {name: starboard, kind: button}
      - {name: trim, start: 0.4}
    sails:  # the rules trim it
      - {at: [-0.3, 3.5, 0], area: 200, angles: [10, 85], control: trim,
         hoist: {control: throttle, time: 1.5, foot: 1.5}}
    propellers:  # oars, so that she is never in irons: ahead and astern, and two pairs that turn her
      - {at: [-0.4, -0.8, 0], thrust: 20000, top_speed: 3.5}
      - {at: [4, -0.8, 0], direction: [0, 0, 1], thrust: 8000, reverse: 1, control: rudder}
      - {at: [-4.8, -0.8, 0], direction: [0, 0, -1], thrust: 8000, reverse: 1, control: rudder}
    foils:  # the keel and the rudder
      - {at: [-0.4, -0.9, 0], area: 8, span: 4}
      - {at: [-5.2, -0.8, 0], area: 2, steer: 27, steer_time: 0.3}
    interiors:  # without bulkheads, the water would run to one end and stand her on it
      - {name: aft, min: [-5, -0.8, -1.35], max: [-2.2, 1, 1.35],
         pumps: &pump [{rate: 0.25, control: pump}]}
      - {name: waist, min: [-2.2, -0.8, -1.6], max: [2.6, 1, 1.6], pumps: *pump}
      - {name: fore, min: [2.6, -0.8, -1.15], max: [5.7, 1, 1.15], pumps: *pump}

  sailor:
    shapes: [{capsule: {radius: 0.28, height: 1.7}}]
    mass: 80
    layers: 3
    walk_speed: 2.4
    channels: [{name: look, kind: angle}, {name: jump, kind: button}]
    swimmer: {facing: look, jump: jump, jump_height: 0.8, run_speed: 4, speed: 2.5, reach: 1.5}

  ball: {shapes: [{sphere: 0.16}], mass: 40, layers: 1, mask: [0, 3]}

  barrel: &loot
    shapes: [{cylinder: {radius: 0.55, height: 1.3}}]
    mass: 300
    drag: 0.3
    layers: 2
    mask: [2, 3]  # so a tow does not foul a ship
  crate: {<<: *loot, shapes: [{box: [1.4, 1, 1.4]}]}
  chest: {<<: *loot, shapes: [{box: [1.6, 1, 1.1]}]}

  buoy: {shapes: [{cylinder: {radius: 0.5, height: 3}}], mask: []}
  lighthouse: {shapes: [{cylinder: {radius: 2.2, height: 16}}]}

bodies:
  - {name: lighthouse, model: lighthouse, at: [-10, 12, -62], motion: static}
  - {model: buoy, at: [28, 0.5, 0], motion: static}
  - {model: buoy, at: [19.8, 0.5, 19.8], motion: static}
  - {model: buoy, at: [0, 0.5, 28], motion: static}
  - {model: buoy, at: [-19.8, 0.5, 19.8], motion: static}
  - {model: buoy, at: [-28, 0.5, 0], motion: static}
  - {model: buoy, at: [-19.8, 0.5, -19.8], motion: static}
  - {model: buoy, at: [0, 0.5, -28], motion: static}
  - {model: buoy, at: [19.8, 0.5, -19.8], motion: static}
