extends SceneTree
## Does what a reader does in the editor. $SCENES has, for each file, the nodes to add and what to set.


func _initialize() -> void:
	var scenes: Dictionary = JSON.parse_string(OS.get_environment("SCENES"))
	for file: String in scenes:
		var top := Node3D.new()
		for row: Dictionary in scenes[file]:
			var node := make(str(row.add))
			for property: String in row["set"]:
				var value: String = row["set"][property]
				if property == "rotation":
					node.set("rotation_degrees", str_to_var("Vector3(%s)" % value))
				else:
					assert(property in node, property)
					node.set(property, value)
			top.add_child(node, true)
			node.owner = top
		var scene := PackedScene.new()
		scene.pack(top)
		DirAccess.make_dir_recursive_absolute(("res://" + file).get_base_dir())
		ResourceSaver.save(scene, "res://" + file)
		top.free()
	quit()


static func make(what: String) -> Node:
	if ClassDB.class_exists(what):
		return ClassDB.instantiate(what)
	for listed in ProjectSettings.get_global_class_list():
		if listed["class"] == what:
			var script: GDScript = load(str(listed.path))
			return script.new()
	var scene: PackedScene = load("res://" + what)
	return scene.instantiate()
