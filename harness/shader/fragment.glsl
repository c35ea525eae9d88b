in vec3 snag_position;
in vec3 snag_normal;
in vec4 snag_colour;
in vec2 snag_uv;
in vec3 snag_grain;
out vec4 snag_result;

uniform vec4 snag_tint;
uniform vec4 snag_glow;  // w is the share of its own colour.
uniform float snag_roughness;
uniform float snag_cutoff;
uniform sampler2D snag_texture;

// A light with w = 1 is a lamp at xyz; with w = 0, a sun in that direction. The first is the key.
uniform vec4 snag_lights[SNAG_LIGHTS];
uniform vec3 snag_light_colours[SNAG_LIGHTS];
uniform vec3 snag_ambient;
uniform vec3 snag_fog;
uniform vec2 snag_fog_range;

uniform sampler2D snag_shadow_map;
uniform mat4 snag_shadow_from_level;
uniform vec2 snag_shadow_texel;  // Texels across (0 for no shadows), and metres each at unit depth.

// Props, as rectangles on the ground: (centre x, centre z, half sizes) and (cos, sin, base y, size).
uniform int snag_contact_count;
uniform vec4 snag_contact_rects[SNAG_CONTACTS];
uniform vec4 snag_contact_poses[SNAG_CONTACTS];

float snag_key_share(vec3 position, vec3 normal) {
  float depth = (snag_shadow_from_level * vec4(position, 1.0)).w;
  vec4 place = snag_shadow_from_level * vec4(position + normal * (2.0 * snag_shadow_texel.y * abs(depth)), 1.0);
  vec3 at = place.xyz / place.w;
  // Four texels, compared and blended here: a shadow sampler costs llvmpipe five times as much.
  vec2 texel = clamp(at.xy * snag_shadow_texel.x - 0.5, 0.0, max(snag_shadow_texel.x - 1.01, 0.0));
  ivec2 corner = ivec2(texel);
  vec4 depths = vec4(texelFetch(snag_shadow_map, corner, 0).r, texelFetch(snag_shadow_map, corner + ivec2(1, 0), 0).r,
                     texelFetch(snag_shadow_map, corner + ivec2(0, 1), 0).r, texelFetch(snag_shadow_map, corner + 1, 0).r);
  vec4 clear = step(at.z, depths);
  vec2 rows = mix(clear.xz, clear.yw, fract(texel.x));
  float lit = mix(rows.x, rows.y, fract(texel.y));
  // Shadows fade out towards the edge of the map.
  vec2 off = abs(at.xy - 0.5);
  return place.w * snag_shadow_texel.x > 0.0 ? mix(lit, 1.0, smoothstep(0.44, 0.5, max(off.x, off.y))) : 1.0;
}

// The higher a prop is over a surface, the wider and fainter its shadow there.
float snag_contact_share(vec3 position, vec3 normal) {
  float share = 1.0;
  // llvmpipe runs both sides of a branch, but it does leave a loop early.
  int count = normal.y > 0.02 ? snag_contact_count : 0;
  for (int i = 0; i < count; ++i) {
    vec4 pose = snag_contact_poses[i];
    float height = (pose.z - position.y) / pose.w;
    vec2 off = position.xz - snag_contact_rects[i].xy;
    vec2 edge = abs(vec2(dot(off, pose.xy), dot(off, vec2(-pose.y, pose.x)))) - snag_contact_rects[i].zw;
    float outside = (length(max(edge, 0.0)) + min(max(edge.x, edge.y), 0.0)) / pose.w;
    float spread = 0.3 + 0.6 * max(height, 0.0);
    float dark = 0.6 / (1.0 + 2.0 * max(height, 0.0)) * (1.0 - smoothstep(-spread, spread, outside));
    share *= 1.0 - dark * step(-0.02, height) * step(height, 4.0) * max(normal.y, 0.0);
  }
  return share;
}

void main() {
  vec3 to_eye = snag_eye - snag_position;
  float eye_distance = length(to_eye);
  to_eye /= eye_distance;
  vec3 facet = normalize(cross(dFdx(snag_position), dFdy(snag_position)));
  vec3 normal = dot(snag_normal, snag_normal) > 0.01 ? normalize(snag_normal) : facet;
  if (dot(normal, facet) < 0.0) normal = -normal;

  vec4 colour = snag_tint * snag_colour;
#ifdef SNAG_TEXTURED
  // A cubic stands in for sRGB, as llvmpipe filters plain bytes much faster.
  vec4 texel = texture(snag_texture, snag_uv);
  colour *= vec4(texel.rgb * texel.rgb * (0.75 + 0.25 * texel.rgb), texel.a);
#endif
  Surface s = Surface(snag_position, normal, snag_uv, snag_grain, colour.rgb, colour.a, snag_roughness,
                      snag_glow.rgb + colour.rgb * snag_glow.w);
#ifdef SNAG_SURFACE
  surface(s);
#endif
#ifdef SNAG_MASKED
  if (s.alpha < snag_cutoff) discard;
#endif

  float width = max(s.roughness * s.roughness, 0.03);
  float width2 = width * width;
  vec3 light = snag_ambient * (0.85 + 0.25 * s.normal.y) * s.albedo;
  float unshadowed = snag_key_share(s.position, facet);
  for (int i = 0; i < SNAG_LIGHTS; ++i) {
    vec3 to_light = snag_lights[i].xyz - s.position * snag_lights[i].w;
    float distance2 = dot(to_light, to_light);
    to_light *= inversesqrt(distance2);
#ifdef SNAG_OWN_LIGHT
    float reaching = (i == 0 ? unshadowed : 1.0) / mix(1.0, distance2 + 2.0, snag_lights[i].w);
    light += snag_own_light(to_light, snag_light_colours[i], reaching, snag_lights[i].w == 0.0);
#else
    float facing = dot(s.normal, to_light);
    // Lamps stand for their own bounced light too, so they wrap a little past the terminator.
    float wrap = 0.25 * snag_lights[i].w;
    float share = max(facing + wrap, 0.0) / ((1.0 + wrap) * mix(1.0, distance2 + 2.0, snag_lights[i].w));
    share *= i == 0 ? unshadowed : 1.0;
    float aligned = max(dot(s.normal, normalize(to_light + to_eye)), 0.0);
    float spread = aligned * aligned * (width2 - 1.0) + 1.0;
    light += snag_light_colours[i] * share * (s.albedo + 0.012 * width2 / (spread * spread));
#endif
  }
  light = light * snag_contact_share(s.position, facet) + 2.0 * s.glow;

  float clear = 1.0 - clamp((eye_distance - snag_fog_range.x) / (snag_fog_range.y - snag_fog_range.x), 0.0, 1.0);
  light = mix(snag_fog, light, clear * clear);
  snag_result = vec4(sqrt(1.0 - exp2(-2.0 * light)), s.alpha);
}
