extends SceneTree
## Prints the processor's seconds for a frame of Godot's main thread, with the server's bodies each
## drawn by a mesh. That is all of the frame but rendering: receiving, predicting, placing, signals.
## Then it prints the same with no client.

const BODIES: int = 1000
const FRAMES: int = 300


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
	var full: float = await time_frames(client)
	client.free()
	print(full, " ", await time_frames(null))
	quit(int(meshes != BODIES))


## The median of the frames that step each body once. On a busy machine, some step it more often.
func time_frames(client: SeawayClient) -> float:
	var seconds: Array[float] = []
	while seconds.size() < FRAMES:
		var tick: float = ceilf(client.render_tick) if client else 0.0
		var start: float = processor_seconds()
		await process_frame
		if not client or ceilf(client.render_tick) == tick + 1:
			seconds.append(processor_seconds() - start)
	seconds.sort()
	return seconds[FRAMES >> 1]


func processor_seconds() -> float:
	var line: String = FileAccess.open("/proc/thread-self/schedstat", FileAccess.READ).get_line()
	return 1e-9 * line.get_slice(" ", 0).to_int()
