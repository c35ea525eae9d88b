## Loads nothing, but is asked first about every resource, and so learns what a scene depends on.
extends ResourceFormatLoader

var _paths: Dictionary = {}
var _lock: Mutex = Mutex.new()


func _recognize_path(path: String, _type: StringName) -> bool:
	_lock.lock()
	_paths[path] = true
	_lock.unlock()
	return false


## Every path that has been asked for, whether or not there is such a file.
func paths() -> Array:
	_lock.lock()
	var all: Array = _paths.keys()
	_lock.unlock()
	return all


## Scripts reach each other without the loaders, so those are looked for among the loaded resources.
func note_scripts(folder: String) -> void:
	for file: String in DirAccess.get_files_at(folder):
		if file.get_extension() == "gd" and ResourceLoader.has_cached(folder.path_join(file)):
			_recognize_path(folder.path_join(file), &"")
	var access: DirAccess = DirAccess.open(folder)
	for inner: String in DirAccess.get_directories_at(folder):
		if not access.is_link(inner) and not access.file_exists(inner.path_join(".gdignore")):
			note_scripts(folder.path_join(inner))
