extends SceneTree
## Prints the processor's seconds for a frame of Godot's main thread, with the server's bodies each
## drawn by a mesh. That is all of the frame but rendering: receiving, predicting, placing, signals.

const BODIES: int = 1000
const FRAMES: int = 120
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

	# On a busy machine a frame may step each body twice, so the median is of rounds.
	var seconds: Array[float] = []
	for each: int in ROUNDS:
		var start: float = processor_seconds()
		for frame: int in FRAMES:
			await process_frame
		seconds.append((processor_seconds() - start) / FRAMES)
	seconds.sort()
	print(seconds[ROUNDS >> 1])
	quit(int(client.find_children("*", "MeshInstance3D", true, false).size() != BODIES))


func processor_seconds() -> float:
	var line: String = FileAccess.open("/proc/thread-self/schedstat", FileAccess.READ).get_line()
	return 1e-9 * line.get_slice(" ", 0).to_int()
