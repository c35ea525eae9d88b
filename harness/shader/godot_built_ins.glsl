// Godot's built-in variables, as globals. A mesh is already in the level's space, so its model
// matrix is the identity, and the view is taken as a move to the eye with no turn.
const float PI = 3.141592653589793;
const float TAU = 6.283185307179586;
const float E = 2.718281828459045;
uniform float TIME;
const mat4 MODEL_MATRIX = mat4(1.0);
const mat3 MODEL_NORMAL_MATRIX = mat3(1.0);
const vec3 NODE_POSITION_WORLD = vec3(0.0);
const vec3 CAMERA_DIRECTION_WORLD = vec3(0.0, 0.0, 1.0);
const vec4 INSTANCE_CUSTOM = vec4(0.0);
const int INSTANCE_ID = 0;
const int VERTEX_ID = 0;
const bool FRONT_FACING = true;
const bool OUTPUT_IS_SRGB = false;
mat4 VIEW_MATRIX, INV_VIEW_MATRIX, MODELVIEW_MATRIX, PROJECTION_MATRIX, INV_PROJECTION_MATRIX;
vec4 COLOR, FRAGCOORD;
vec3 VERTEX, NORMAL, TANGENT, BINORMAL, VIEW, CAMERA_POSITION_WORLD;
vec3 ALBEDO, EMISSION, NORMAL_MAP, BACKLIGHT;
vec2 UV, UV2, SCREEN_UV, VIEWPORT_SIZE, ANISOTROPY_FLOW;
float ALPHA, ALPHA_SCISSOR_THRESHOLD, ALPHA_HASH_SCALE, METALLIC, SPECULAR, ROUGHNESS, NORMAL_MAP_DEPTH;
float AO, AO_LIGHT_AFFECT, RIM, RIM_TINT, CLEARCOAT, CLEARCOAT_ROUGHNESS, ANISOTROPY, SSS_STRENGTH, POINT_SIZE;

void snag_begin(vec3 position, vec3 normal, vec2 uv) {
  INV_VIEW_MATRIX = PROJECTION_MATRIX = INV_PROJECTION_MATRIX = VIEW_MATRIX = mat4(1.0);
  INV_VIEW_MATRIX[3].xyz = CAMERA_POSITION_WORLD = snag_eye;
  VIEW_MATRIX[3].xyz = -snag_eye;
  MODELVIEW_MATRIX = VIEW_MATRIX;
  VIEWPORT_SIZE = 1.0 / snag_pixel;
  VERTEX = position;
  NORMAL = normal;
  TANGENT = normalize(cross(vec3(0.001, 1.0, 0.002), normal));
  BINORMAL = cross(normal, TANGENT);
  UV = UV2 = uv;
  COLOR = vec4(1.0);
  ROUGHNESS = 1.0;
}
