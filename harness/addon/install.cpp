#include "harness/addon/install.hpp"

#include "harness/addon/panel_gd.hpp"
#include "harness/addon/plugin_cfg.hpp"
#include "harness/addon/plugin_gd.hpp"
#include "harness/core/update.hpp"

namespace snag {
namespace {

namespace fs = std::filesystem;

/// The text of project.godot, with the add-on among its enabled plug-ins.
std::string with_addon_enabled(std::string text) {
  const std::string entry = "\"res://addons/snag/plugin.cfg\"";
  const std::string heading = "[editor_plugins]";
  const std::string list = "\nenabled=PackedStringArray(";
  if (text.find(entry) != std::string::npos) return text;
  const size_t section = text.find(heading);
  if (section == std::string::npos) return text + "\n" + heading + "\n" + list + entry + ")\n";
  const size_t start = text.find(list, section);
  if (start >= text.find("\n[", section))
    return text.insert(section + heading.size(), "\n" + list + entry + ")");
  const size_t first = start + list.size();
  return text.insert(first, text[first] == ')' ? entry : entry + ", ");
}

}  // namespace

Path install_addon(const Path& folder) {
  Path home = (folder / "addons" / "snag").lexically_normal();
  const Path card = home / "plugin.cfg";
  const bool is_ours =
      fs::exists(card) && read_file(card).find("\nname=\"snag\"") != std::string::npos;
  if (!is_ours && fs::exists(home) && !fs::is_empty(home))
    throw InputError({home.string()}, "snag did not write this, and would replace it; move it");
  write_file(card, std::string(embedded::plugin_cfg) + "version=\"" SNAG_VERSION "\"\n");
  write_file(home / "plugin.gd", embedded::plugin_gd);
  write_file(home / "panel.gd", embedded::panel_gd);
  update_file(folder / "project.godot", [](const std::optional<std::string>& text) {
    return with_addon_enabled(text.value_or(""));
  });
  return home;
}

}  // namespace snag
