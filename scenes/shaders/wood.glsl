// Rings round a trunk whose axis is X, bent by two octaves of noise. The noise is built on a hash
// of multiplies: one built on `sin` costs far more, and differs from processor to processor.
#ifndef FIBRES
#define FIBRES 1
#endif

vec4 hash4(vec4 n) {
  n = fract(n * 0.1031);
  n *= n + 33.33;
  return fract(n * (n + n));
}

float noise(vec2 p) {
  vec2 cell = floor(p);
  vec2 f = p - cell;
  f = f * f * (3.0 - 2.0 * f);
  vec4 corners = hash4(cell.x + cell.y * 57.0 + vec4(0.0, 1.0, 57.0, 58.0));
  vec2 rows = mix(corners.xz, corners.yw, f.x);
  return mix(rows.x, rows.y, f.y);
}

void surface(inout Surface s) {
  float radius = length(s.grain.yz);
  vec2 along = vec2(s.grain.x, s.grain.y + s.grain.z);
  float bend = noise(along * vec2(1.3, 7.0)) + 0.4 * noise(along * vec2(4.1, 19.0));
  float year = radius * 46.0 + 1.5 * bend;
  // Pale spring wood darkens slowly, then ends sharply. Rings finer than a pixel fade out.
  float ring = fract(year);
  float late = ring * ring * smoothstep(1.0, 0.86, ring);
  late = mix(late, 0.27, min(1.0, 1.6 * fwidth(year)));
  float tone = 1.02 + 0.16 * bend - 0.5 * late;
#if FIBRES
  float across = (radius + 0.6 * s.grain.y) * 520.0;
  tone *= 1.0 + 0.2 * (noise(vec2(s.grain.x * 9.0, across)) - 0.5) * max(0.0, 1.0 - fwidth(across));
#endif
  s.albedo *= tone * vec3(1.0, 0.9 + 0.1 * tone, 0.78 + 0.22 * tone);
}
