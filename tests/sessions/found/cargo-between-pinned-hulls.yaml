#session {seconds: 0.69}
seaway: 1
regions: [{name: west, min: [-14.00, -50.00, -14.00], max: [0.00, 50.00, 14.00]}, {name: east, min: [0.00, -50.00, -14.00], max: [14.00, 50.00, 14.00]}]
water:
- {name: w0, kind: ocean}
wind: {speed: 21.7, direction: 187}
models:
  m0: {shapes: [{box: [0.57, 0.47, 1.41]}, {box: 0.202, at: [0.305, 0.0213, 0]}], mass: 99.1, friction: 0.0312}
#file {name: m2.obj, form: trough, size: [7.27, 1.7, 2.05], cells: 5}
  m2: {shapes: [{mesh: m2.obj}, {box: [1, 1, 1], at: [-3.035, 1.35, 0]}, {cylinder: {radius: 0.06, height: 4}, at: [1.8175, 2.85, 0]}], interiors: [{min: [-3.2715, -0.765, -0.9225], max: [0, 0.85, 0.9225], fill: 0.226}, {min: [0.1, -0.765, -0.82], max: [2.908, 0.68, 0.82]}], mass: 4668, channels: [{name: pod, kind: angle}], propellers: [{at: [-3.635, -0.85, 0], thrust: 2.49e+04, steer_control: pod}]}
bodies:
- {model: m2, name: b1, at: [7.48, 0.72, 3.88], region: west, velocity: [-4.42, 0, -1.16], controls: {throttle: 0.52}}
- {model: m0, name: b2, at: [9.46, 1.22, 3.88], rotation: [0.494, 0.321, -0.986, 0.981], velocity: [2.14, -1.83, -0.0443]}
- {model: m0, name: b3, at: [9.69, 0.83, 3.77], rotation: [-0.0638, -0.157, 0.636, 0.723], gravity_scale: 0.303}
#at 0.00 spawn {spawn: {model: m2, name: b4, at: [9.69, 2.00, 3.81], region: east}, delay: 0.449}
