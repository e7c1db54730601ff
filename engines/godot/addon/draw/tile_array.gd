extends RefCounted
## The pictures of the sampled tiles, as the layers of one texture.

const SIDE := 73
const GROWTH := 128

var _images: Array[Image] = []
var _texture: Texture2DArray


## Takes the bytes of pictures, by their slots.
func store(pictures: Dictionary) -> void:
	for slot: int in pictures:
		var bytes: PackedByteArray = pictures[slot]
		var image := Image.create_from_data(SIDE, SIDE, false, Image.FORMAT_RGBAF, bytes)
		while slot >= _images.size():
			_texture = null
			for i in GROWTH:
				_images.append(image)
		_images[slot] = image
		if _texture:
			_texture.update_layer(image, slot)


func get_texture() -> Texture2DArray:
	if not _texture and not _images.is_empty():
		_texture = Texture2DArray.new()
		_texture.create_from_images(_images)
	return _texture
