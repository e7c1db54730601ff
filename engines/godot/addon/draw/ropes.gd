class_name SeawayRopes
extends MultiMeshInstance3D
## Draws the ropes in view. A slack one sags, and floats.
##
## Set [member GeometryInstance3D.material_override] to change their look.

const PIECES := 12

## Whose ropes are drawn. If empty: the nearest client above this node, or else the tree's first.
@export var client: SeawayClient
@export_range(0.005, 0.5, 0.005, "suffix:m") var radius := 0.03
## Those that are further than this from the camera are left out.
@export_range(10.0, 2000.0, 1.0, "suffix:m") var reach := 200.0

var _finder := SeawaySurvey.new()


func _ready() -> void:
	var material := StandardMaterial3D.new()
	material.albedo_color = Color(0.72, 0.62, 0.45)
	var piece := CylinderMesh.new()
	piece.top_radius = 1.0
	piece.bottom_radius = 1.0
	piece.height = 1.0
	piece.radial_segments = 6
	piece.rings = 0
	piece.material = material
	multimesh = MultiMesh.new()
	multimesh.transform_format = MultiMesh.TRANSFORM_3D
	multimesh.mesh = piece
	physics_interpolation_mode = PHYSICS_INTERPOLATION_MODE_OFF
	top_level = true


func _process(_delta: float) -> void:
	var source := client if is_instance_valid(client) else _finder.find_client(self)
	var camera := get_viewport().get_camera_3d()
	var joints: Array = source.get_joints() if source and camera else []
	if PIECES * joints.size() > multimesh.instance_count:
		multimesh.instance_count = PIECES * nearest_po2(joints.size())
	global_transform = Transform3D(Basis.IDENTITY, camera.global_position if camera else Vector3.ZERO)
	var count := 0
	for joint: Dictionary in joints:
		var from: Vector3 = joint.ends[0]
		var to: Vector3 = joint.ends[1]
		var length: float = joint.length
		var nearest := Geometry3D.get_closest_point_to_segment(position, from, to)
		if joint.kind == "rope" and nearest.distance_to(position) < reach:
			count = _add(_hang(source, from, to, length), count)
	multimesh.visible_instance_count = count


## A parabola of about that length, but for where it would sink under its chord and the surface.
static func _hang(
	source: SeawayClient, from: Vector3, to: Vector3, length: float
) -> PackedVector3Array:
	var span := from.distance_to(to)
	var sag := minf(sqrt(0.375 * span * maxf(length - span, 0.0)), length / 2.0)
	var points := PackedVector3Array()
	for i in PIECES + 1:
		points.append(from.lerp(to, float(i) / PIECES))
	var surface := source.get_heights(points)
	for i in range(1, PIECES):
		var lowest := source.get_ground(points[i]) if is_nan(surface[i]) else surface[i]
		var hanging := points[i].y - 4.0 * sag * i * (PIECES - i) / (PIECES * PIECES)
		points[i].y = maxf(hanging, minf(lowest, points[i].y))
	return points


func _add(points: PackedVector3Array, count: int) -> int:
	for i in PIECES:
		var along := points[i + 1] - points[i]
		if along.length() > 1.0e-3:
			var turn := Basis(Quaternion(Vector3.UP, along.normalized()))
			var middle := points[i] - position + along / 2.0
			multimesh.set_instance_transform(
				count, Transform3D(radius * turn.x, along, radius * turn.z, middle)
			)
			count += 1
	return count
