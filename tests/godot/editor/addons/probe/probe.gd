@tool
extends EditorPlugin
## Uses every class of the add-on in the editor, and prints what the editor shows as a line of JSON.


func _ready() -> void:
	while EditorInterface.get_resource_filesystem().is_scanning():
		await get_tree().process_frame
	await frames(5)
	var shown: Dictionary = {warnings = {}, inspector = {}, help = {}}
	EditorInterface.open_scene_from_path("res://mistakes.tscn")
	await frames(5)
	var scene: Node = EditorInterface.get_edited_scene_root()
	var window: Control = EditorInterface.get_base_control()
	for outline: Node in window.find_children("*", "SceneTreeEditor", true, false):
		read_warnings(outline.find_children("*", "Tree", false, false)[0], shown.warnings)

	for kind: String in classes():
		if ClassDB.is_parent_class(kind, "Node"):
			var node: Node = ClassDB.instantiate(kind)
			scene.add_child(node, true)
			node.owner = scene
			node.duplicate().free()
			shown.inspector[kind] = await inspect(node)
	shown.scene_pickers = await count_scene_pickers(scene.get_node("Client"))
	shown.closed = scene.get_node("Client").get("state") == SeawayClient.STATE_CLOSED
	EditorInterface.save_scene()
	EditorInterface.reload_scene_from_path("res://mistakes.tscn")
	await frames(5)

	for kind: String in classes():
		shown.help[kind] = await read_help(kind)
	print("SHOWN ", JSON.stringify(shown))
	window.get_parent().notification.call_deferred(NOTIFICATION_WM_CLOSE_REQUEST)


func frames(count: int) -> void:
	for i: int in count:
		await get_tree().process_frame


func classes() -> Array:
	return Array(ClassDB.get_class_list()).filter(
		func(kind: String) -> bool: return kind.begins_with("Seaway")
	)


## A warning is the tooltip of a button in the scene's tree.
func read_warnings(tree: Tree, warnings: Dictionary) -> void:
	var item: TreeItem = tree.get_root()
	while item:
		for i: int in item.get_button_count(0):
			var tooltip: String = item.get_button_tooltip_text(0, i)
			if "configuration warning" in tooltip:
				warnings[item.get_text(0)] = tooltip
		item = item.get_next_in_tree()


func inspect(node: Node) -> Array:
	EditorInterface.edit_node(node)
	await frames(3)
	return EditorInterface.get_inspector().find_children("*", "EditorProperty", true, false).map(
		func(row: EditorProperty) -> String: return row.get_edited_property()
	)


## Opens `scenes` in the inspector, where a new entry should ask for a scene or a mesh.
func count_scene_pickers(client: Node) -> int:
	await inspect(client)
	var inspector: EditorInspector = EditorInterface.get_inspector()
	for row: EditorProperty in inspector.find_children("*", "EditorProperty", true, false):
		if row.get_edited_property() == "scenes":
			var button: Button = row.find_children("*", "Button", true, false)[0]
			button.button_pressed = true
			button.pressed.emit()
	await frames(3)
	return inspector.find_children("*", "EditorResourcePicker", true, false).filter(
		func(picker: EditorResourcePicker) -> bool: return picker.base_type == "PackedScene,Mesh"
	).size()


func read_help(kind: String) -> String:
	EditorInterface.get_script_editor().goto_help("class_name:" + kind)
	await frames(3)
	for page: Node in EditorInterface.get_script_editor().find_children(kind, "EditorHelp", true, false):
		var label: RichTextLabel = page.find_children("*", "RichTextLabel", false, false)[0]
		while not label.is_finished():
			await get_tree().process_frame
		return label.get_parsed_text()
	return ""
