// Far too dear on purpose: eight octaves of noise built on `sin`, three times over.
float hash(vec3 p) { return fract(sin(dot(p, vec3(17.3, 61.9, 37.1))) * 9173.71); }

float noise(vec3 p) {
  vec3 cell = floor(p);
  vec3 f = smoothstep(0.0, 1.0, p - cell);
  float sum = 0.0;
  for (int i = 0; i < 8; ++i) {
    vec3 corner = vec3(i & 1, (i >> 1) & 1, i >> 2);
    vec3 weight = mix(1.0 - f, f, corner);
    sum += weight.x * weight.y * weight.z * hash(cell + corner);
  }
  return sum;
}

void surface(inout Surface s) {
  float vein = 0.0;
  for (int octave = 0; octave < 6; ++octave) vein += noise(s.position * float(1 << octave)) / float(1 << octave);
  s.albedo *= 0.6 + 0.4 * abs(sin(6.0 * vein));
}
