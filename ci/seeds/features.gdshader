shader_type spatial;
render_mode unshaded;
// A comment, and /* another */
group_uniforms look;
uniform vec4 tint : source_color = vec4(1.0);
instance uniform float size : hint_range(0.0, 1.0) = 0.5;
varying flat vec3 place;
void vertex() { place = VERTEX; }
void fragment() { if (size > 0.1) { ALBEDO = tint.rgb * sin(place); } }
