## The meshes, materials, shaders, textures and shapes of a scene, each written down once.
extends RefCounted

const LOOK: Array[String] = [
	"transparency",
	"alpha_scissor_threshold",
	"blend_mode",
	"cull_mode",
	"shading_mode",
	"roughness",
	"refraction_enabled",
	"billboard_mode",
	"vertex_color_use_as_albedo",
	"texture_repeat",
	"uv1_scale",
	"uv1_offset",
	"uv1_triplanar",
	"uv1_world_triplanar",
]
const MEASURES: Array[String] = [
	"size", "radius", "height", "points", "data", "plane", "map_width", "map_depth", "map_data"
]
const PICTURES: Array[String] = ["png", "jpg", "jpeg", "webp", "tga", "bmp"]

var _lists: Dictionary = {"meshes": [], "materials": [], "shaders": [], "textures": [], "shapes": []}
var _numbers: Dictionary = {}


func lists() -> Dictionary:
	return _lists


## A mesh, and the material that `node` draws each of its surfaces with. `node` may be null.
func drawing(mesh: Mesh, node: GeometryInstance3D) -> Dictionary:
	if mesh == null:
		return {}
	var materials: Array = []
	for surface: int in mesh.get_surface_count():
		var material: Material = mesh.surface_get_material(surface)
		if node is MeshInstance3D:
			material = (node as MeshInstance3D).get_active_material(surface)
		elif node != null and node.material_override != null:
			material = node.material_override
		materials.append(_material(material, 0.0 if node == null else node.transparency))
	if mesh not in _numbers:
		var surfaces: Array = []
		for surface: int in mesh.get_surface_count():
			surfaces.append(_surface(mesh.surface_get_arrays(surface), _primitive(mesh, surface)))
		_keep("meshes", mesh, surfaces)
	return {"mesh": _numbers[mesh], "materials": materials}


## The glyphs of a label, without their outlines, which are drawn behind them and come first.
func lettering(label: Label3D) -> Dictionary:
	var count: int = RenderingServer.mesh_get_surface_count(label.get_base())
	if count == 0:
		return {}
	var atlases: Array[Image] = _atlases(label)
	var last: Array = RenderingServer.mesh_surface_get_arrays(label.get_base(), count - 1)
	var surfaces: Array = []
	var materials: Array = []
	for surface: int in count:
		var arrays: Array = RenderingServer.mesh_surface_get_arrays(label.get_base(), surface)
		if _layer_of(arrays) != _layer_of(last):
			continue
		surfaces.append(_surface(arrays, Mesh.PRIMITIVE_TRIANGLES))
		var look: Dictionary = _flat_look(label, label.modulate)
		if atlases.size() == 1:
			var font: Array = [label.font, label.font_size]
			look["texture"] = (
				_numbers[font] if font in _numbers else _keep("textures", font, _pixels(atlases[0]))
			)
		else:
			look["colour"] = Color(label.modulate.srgb_to_linear(), label.modulate.a / 2)
		materials.append(_keep("materials", look, look))
	return {"mesh": _keep("meshes", label, surfaces), "materials": materials}


func sprite(node: Sprite3D) -> Dictionary:
	if node.texture == null:
		return {}
	var whole: Vector2 = node.texture.get_size()
	var region: Rect2 = node.region_rect if node.region_enabled else Rect2(Vector2.ZERO, whole)
	var frame: Vector2 = region.size / Vector2(node.hframes, node.vframes)
	var rect: Rect2 = node.get_item_rect()
	var right: Vector3 = Vector3.FORWARD if node.axis == Vector3.AXIS_X else Vector3.RIGHT
	var top: Vector3 = Vector3.FORWARD if node.axis == Vector3.AXIS_Y else Vector3.UP
	var points: PackedVector3Array = []
	var uvs: PackedVector2Array = []
	for corner: Vector2 in [Vector2(0, 1), Vector2(1, 1), Vector2(1, 0), Vector2(0, 0)]:
		var place: Vector2 = (rect.position + rect.size * corner) * node.pixel_size
		points.append(right * place.x + top * place.y)
		var share: Vector2 = Vector2(
			1 - corner.x if node.flip_h else corner.x, corner.y if node.flip_v else 1 - corner.y
		)
		uvs.append((region.position + frame * (Vector2(node.frame_coords) + share)) / whole)
	var look: Dictionary = _flat_look(node, node.modulate)
	look["transparency"] = 1 if node.transparent else 0
	look["texture"] = _texture(node.texture)
	var quad: Dictionary = {
		"primitive": Mesh.PRIMITIVE_TRIANGLES,
		"positions": points,
		"uvs": uvs,
		"indices": PackedInt32Array([0, 1, 2, 0, 2, 3]),
	}
	return {"mesh": _keep("meshes", node, [quad]), "materials": [_keep("materials", look, look)]}


func shape(from: Shape3D) -> int:
	if from in _numbers:
		return _numbers[from]
	var entry: Dictionary = {"class": from.get_class()}
	for measure: String in MEASURES:
		if measure in from:
			entry[measure] = from.get(measure)
	return _keep("shapes", from, entry)


func _keep(list: String, key: Variant, entry: Variant) -> int:
	var entries: Array = _lists[list]
	if key not in _numbers:
		_numbers[key] = entries.size()
		entries.append(entry)
	return _numbers[key]


func _primitive(mesh: Mesh, surface: int) -> int:
	if mesh is ArrayMesh:
		return (mesh as ArrayMesh).surface_get_primitive_type(surface)
	if mesh is ImmediateMesh:
		return RenderingServer.mesh_get_surface(mesh.get_rid(), surface).get("primitive", 0)
	return Mesh.PRIMITIVE_POINTS if mesh is PointMesh else Mesh.PRIMITIVE_TRIANGLES


func _surface(arrays: Array, primitive: int) -> Dictionary:
	if arrays.is_empty() or not arrays[Mesh.ARRAY_VERTEX] is PackedVector3Array:
		return {"primitive": Mesh.PRIMITIVE_POINTS}
	return {
		"primitive": primitive,
		"positions": arrays[Mesh.ARRAY_VERTEX],
		"normals": arrays[Mesh.ARRAY_NORMAL],
		"colours": arrays[Mesh.ARRAY_COLOR],
		"uvs": arrays[Mesh.ARRAY_TEX_UV],
		"indices": arrays[Mesh.ARRAY_INDEX],
	}


func _flat_look(node: GeometryInstance3D, tint: Color) -> Dictionary:
	var is_two_sided: bool = node.get(&"double_sided") or node.get(&"billboard") != 0
	return {
		"name": node.get_class(),
		"colour": tint.srgb_to_linear(),
		"transparency": BaseMaterial3D.TRANSPARENCY_ALPHA,
		"cull_mode": BaseMaterial3D.CULL_DISABLED if is_two_sided else BaseMaterial3D.CULL_BACK,
		"shading_mode": 1 if node.get(&"shaded") else 0,
		"billboard_mode": node.get(&"billboard"),
	}


## A label has a surface for each page of its font, and its outlines may need more pages than it does.
func _layer_of(arrays: Array) -> Array:
	return [arrays[Mesh.ARRAY_VERTEX][0].z, arrays[Mesh.ARRAY_COLOR][0]]


func _atlases(label: Label3D) -> Array[Image]:
	var server: TextServer = TextServerManager.get_primary_interface()
	var font: Font = label.font
	if font == null and ThemeDB.get_project_theme() != null:
		font = ThemeDB.get_project_theme().default_font
	if font == null:
		font = ThemeDB.fallback_font
	var size: Vector2i = Vector2i(label.font_size, 0)
	var images: Array[Image] = []
	for face: RID in font.get_rids():
		for page: int in server.font_get_texture_count(face, size):
			images.append(server.font_get_texture_image(face, size, page))
	return images


func _material(material: Material, fade: float) -> int:
	var key: Array = [material, fade]
	if key in _numbers:
		return _numbers[key]
	var entry: Dictionary = {"name": "default", "fade": fade, "unassigned": material == null}
	if material != null:
		entry["name"] = _name_of(material)
		entry["next_pass"] = material.next_pass != null
	if material is BaseMaterial3D:
		var standard: BaseMaterial3D = material
		for property: String in LOOK:
			entry[property] = standard.get(property)
		entry["colour"] = standard.albedo_color.srgb_to_linear()
		if standard.emission_enabled:
			entry["glow"] = standard.emission.srgb_to_linear() * standard.emission_energy_multiplier
		if standard.albedo_texture != null:
			entry["texture"] = _texture(standard.albedo_texture)
	elif material is ShaderMaterial and (material as ShaderMaterial).shader != null:
		_add_shader(material as ShaderMaterial, entry)
	return _keep("materials", key, entry)


func _add_shader(material: ShaderMaterial, entry: Dictionary) -> void:
	var shader: Shader = material.shader
	entry["shader"] = _keep("shaders", shader, {"path": shader.resource_path, "code": shader.code})
	var parameters: Dictionary = {}
	var picture: Texture2D = null
	for uniform: Dictionary in shader.get_shader_uniform_list():
		var name: String = uniform["name"]
		var value: Variant = material.get_shader_parameter(name)
		if value is Texture2D:
			var word: String = name.to_lower()
			if picture == null or "albedo" in word or "diffuse" in word or "base" in word:
				picture = value
		elif value is Color:
			var colour: Color = value
			parameters[name] = colour.srgb_to_linear()
		elif value != null and not value is Object:
			parameters[name] = value
	entry["parameters"] = parameters
	if picture != null:
		entry["texture"] = _texture(picture)


## A picture that snag can open for itself is only named, so that it is decoded if need be.
func _texture(texture: Texture2D) -> int:
	if texture in _numbers:
		return _numbers[texture]
	var path: String = texture.resource_path
	var entry: Dictionary = {"name": _name_of(texture), "size": Vector2i(texture.get_size())}
	if path.get_extension().to_lower() in PICTURES and FileAccess.file_exists(path):
		entry["file"] = path
	elif not texture is ViewportTexture:
		entry.merge(_pixels(texture.get_image()), true)
	return _keep("textures", texture, entry)


func _pixels(from: Image) -> Dictionary:
	if from == null or from.is_empty():
		return {}
	var image: Image = from.duplicate()
	if image.is_compressed() and image.decompress() != OK:
		return {}
	image.clear_mipmaps()
	image.convert(Image.FORMAT_RGBA8)
	return {"size": image.get_size(), "pixels": image.get_data()}


func _name_of(resource: Resource) -> String:
	if not resource.resource_name.is_empty():
		return resource.resource_name
	if "::" in resource.resource_path:
		return resource.resource_path.get_slice("::", 1)
	if resource.resource_path.is_empty():
		return resource.get_class()
	return resource.resource_path.get_file().get_basename()
