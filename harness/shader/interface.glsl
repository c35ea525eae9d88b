// What a surface shader is given, and may change. Colours are linear.
struct Surface {
  vec3 position;  // In the level, in metres.
  vec3 normal;
  vec2 uv;
  vec3 grain;  // In a board: the place in its trunk, whose axis is X.
  vec3 albedo;
  float alpha;
  float roughness;
  vec3 glow;
};

struct Vertex {
  vec3 position;
  vec3 normal;
  vec2 uv;
  vec3 colour;
};

uniform vec3 snag_eye;
uniform vec2 snag_pixel;  // One over the picture's size.
