extends SeawayBody
## A scene whose root is the body. What it does once it is ready is up to its name.

var seen_when_ready: Array = []


func _ready() -> void:
	seen_when_ready = [id, body_name, global_position]
	match body_name:
		"leaves":
			client.leave()
		"frees_the_crate":
			client.find_body("crate").free()
