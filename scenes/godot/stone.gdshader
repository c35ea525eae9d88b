shader_type spatial;

uniform vec3 stone : source_color = vec3(1.0);
uniform vec2 blocks = vec2(4.0, 6.0);

void fragment() {
	vec2 place = UV * blocks;
	place.x += 0.5 * floor(place.y);
	vec2 joint = step(vec2(0.04), fract(place));
	ALBEDO = stone * (0.4 + 0.6 * joint.x * joint.y);
}
