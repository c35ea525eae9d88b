in vec4 osg_Vertex;
in vec3 osg_Normal;
in vec4 osg_Color;
in vec2 osg_MultiTexCoord0;
in vec3 osg_MultiTexCoord1;
uniform mat4 osg_ModelViewProjectionMatrix;

out vec3 snag_position;
out vec3 snag_normal;
out vec4 snag_colour;
out vec2 snag_uv;
out vec3 snag_grain;

void main() {
  Vertex v = Vertex(osg_Vertex.xyz, osg_Normal, osg_MultiTexCoord0, osg_Color.rgb);
#ifdef SNAG_PLACE
  place(v);
#endif
  snag_position = v.position;
  snag_normal = v.normal;
  snag_colour = vec4(v.colour, osg_Color.a);
  snag_uv = v.uv;
  snag_grain = osg_MultiTexCoord1;
  gl_Position = osg_ModelViewProjectionMatrix * vec4(v.position, 1.0);
}
