extends SceneTree
## Runs the function that $CASE names, and prints PASSED unless one of its expectations failed.

const PATIENCE_MS: int = 100_000

var failed: bool = false


func _initialize() -> void:
	await process_frame
	await call(OS.get_environment("CASE"))
	if not failed:
		print("PASSED")
	quit(int(failed))


func expect(holds: bool, detail: Variant = "") -> void:
	if not holds:
		failed = true
		push_error("an expectation failed: %s" % [detail])


func same(found: Variant, wanted: Variant) -> void:
	expect([plain(found)] == [wanted], "%s is not %s" % [found, wanted])


## A null of a class is unlike a bare null, in an array.
func plain(value: Variant) -> Variant:
	if value is Array:
		return Array(value).map(plain)
	return null if typeof(value) == TYPE_OBJECT and value == null else value


func until(holds: Callable) -> void:
	var deadline: int = Time.get_ticks_msec() + PATIENCE_MS
	while not holds.call():
		if Time.get_ticks_msec() > deadline:
			expect(false, "it never came")
			quit(1)
		await process_frame


func frames(count: int) -> void:
	for i: int in count:
		await process_frame


## An array that gets the arguments of each emission.
func record(source: Signal) -> Array[Array]:
	var heard: Array[Array] = []
	var none := RefCounted.new()
	source.connect(
		func(a: Variant = none, b: Variant = none, c: Variant = none, d: Variant = none) -> void:
			heard.append([a, b, c, d].filter(func(x: Variant) -> bool: return not is_same(x, none)))
	)
	return heard


func start(properties: Dictionary = {}) -> SeawayClient:
	var client := SeawayClient.new()
	client.server = OS.get_environment("SERVER")
	client.timeout = 60
	client.artwork_folder = "res://"
	for key: String in properties:
		client.set(key, properties[key])
	root.add_child(client)
	return client


func join(properties: Dictionary = {}) -> SeawayClient:
	var client: SeawayClient = start(properties)
	await joined(client)
	return client


func joined(client: SeawayClient) -> void:
	await until(func() -> bool: return client.state == SeawayClient.STATE_JOINED)


## Waits for a request that must succeed.
func done(request: SeawayRequest) -> SeawayRequest:
	await request.finished
	expect(request.ok, request.error)
	return request


func spawn(client: SeawayClient, model: String, body_name: String, at: Vector3) -> SeawayBody:
	await done(client.command("spawn", {model = model, name = body_name, at = at}))
	await until(func() -> bool: return client.find_body(body_name) != null)
	return client.find_body(body_name)
