// The default look of the terrain: sand, grass, woods, rock and snow, by height and slope.
shader_type spatial;

#include "terrain.gdshaderinc"

void fragment() {
	GroundLook ground = groundLook(groundTexel());
	ALBEDO = fromLinear(ground.albedo, OUTPUT_IS_SRGB);
	NORMAL = normalize(mat3(VIEW_MATRIX) * mat3(MODEL_MATRIX) * ground.normal);
	ROUGHNESS = 1.0;
	SPECULAR = 0.1;
}
