extends SceneTree
## With no arguments, prints the warnings that are on by default. With some, parses those scripts.


func _initialize() -> void:
	var paths: PackedStringArray = OS.get_cmdline_user_args()
	for path: String in paths:
		load(path)
	for setting: Dictionary in ProjectSettings.get_property_list() if paths.is_empty() else []:
		var key: String = setting.name
		if key.begins_with("debug/gdscript/warnings/") and is_same(ProjectSettings.get(key), 1):
			print(key.trim_prefix("debug/"))
	quit()
