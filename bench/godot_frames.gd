extends SceneTree
## Prints the processor's seconds for a frame of Godot's main thread, with the server's bodies each
## drawn by a mesh. That is all of the frame but rendering: receiving, predicting, placing, signals.
## Then it prints the same with no client.

const BODIES: int = 1000
const FRAMES: int = 60
const ROUNDS: int = 5


func _initialize() -> void:
	var client := SeawayClient.new()
	client.server = OS.get_cmdline_user_args()[0]
	client.timeout = 60
	client.failed.connect(quit.bind(1).unbind(2))
	root.add_child(client)
	await client.joined
	while client.get_statistics().predicted < BODIES:
		await process_frame
	var meshes: int = client.find_children("*", "MeshInstance3D", true, false).size()
	var full: float = await time_frames()
	client.free()
	print(full, " ", await time_frames())
	quit(int(meshes != BODIES))


## A frame that comes late steps each body twice, so a busy machine needs the best of some rounds.
func time_frames() -> float:
	var best: float = INF
	for each: int in ROUNDS:
		var start: float = processor_seconds()
		for frame: int in FRAMES:
			await process_frame
		best = minf(best, (processor_seconds() - start) / FRAMES)
	return best


func processor_seconds() -> float:
	var line: String = FileAccess.open("/proc/thread-self/schedstat", FileAccess.READ).get_line()
	return 1e-9 * line.get_slice(" ", 0).to_int()
