#include "harness/pipeline/selection.hpp"

#include <dlfcn.h>
#include <fmt/format.h>

#include "harness/check/plugin.hpp"
#include "harness/core/text.hpp"
#include "harness/results/standing.hpp"

namespace snag {
namespace {

std::vector<Check> load_plugin(const Path& file) {
  const Source source{file.string()};
  void* library = dlopen(file.c_str(), RTLD_LAZY);
  if (library == nullptr)
    throw InputError(source, std::string("cannot load this plug-in: ") + dlerror());
  const auto version = reinterpret_cast<int (*)()>(dlsym(library, "snag_plugin_version"));
  const auto list =
      reinterpret_cast<void (*)(std::vector<Check>&)>(dlsym(library, "snag_plugin_checks"));
  if (version != nullptr && version() != SNAG_PLUGIN_VERSION)
    throw InputError(
        source,
        fmt::format("this plug-in is of version {}, but snag needs version {}; build it again",
                    version(), SNAG_PLUGIN_VERSION));
  if (version == nullptr || list == nullptr)
    throw InputError(source, "this is not a snag plug-in: it lacks SNAG_PLUGIN");
  std::vector<Check> checks;
  list(checks);
  return checks;
}

}  // namespace

std::vector<const Check*> checks_for(std::span<const Check> built_in, const Config& config) {
  static std::map<Path, std::vector<Check>> loaded;
  std::vector<const Check*> checks;
  for (const Check& check : built_in) checks.push_back(&check);
  for (const Path& file : config.plugins) {
    if (!loaded.contains(file)) loaded.emplace(file, load_plugin(file));
    for (const Check& check : loaded[file]) {
      if ((check.run == nullptr && check.run_in_context == nullptr) ||
          std::ranges::find(checks, check.id, &Check::id) != checks.end())
        throw InputError(
            {file.string()},
            fmt::format("the check '{}' has no function, or its id is taken", check.id));
      checks.push_back(&check);
    }
  }
  return checks;
}

const Check& check_named(const std::vector<const Check*>& checks, const std::string& id,
                         const Source& named_at) {
  std::vector<std::string> ids;
  for (const Check* check : checks) {
    if (check->id == id) return *check;
    ids.push_back(check->id);
  }
  throw InputError(named_at, fmt::format("unknown check '{}'; {}", id, suggestion(id, ids)));
}

bool is_left_out(const std::string& id, const Config& config, const RunOptions& options) {
  const bool is_asked_for = std::ranges::count(options.only, id) > 0 ||
                            (id == reference_id && !options.cameras_from.empty());
  return std::ranges::count(options.skip, id) > 0 ||
         (!is_asked_for && std::ranges::count(config.skip, id, &Toml::text) > 0);
}

std::vector<std::string> required_checks(const Config& config, const RunOptions& options) {
  std::vector<std::string> ids;
  ids.reserve(config.require.size());
  for (const Toml& id : config.require)
    ids.push_back(check_named(checks_for(options.built_in, config), id.text(), id.source()).id);
  return ids;
}

std::vector<ConfiguredCheck> select_checks(const Config& config, const RunOptions& options) {
  const auto all = checks_for(options.built_in, config);
  for (const std::string& id : options.only) std::ignore = check_named(all, id, {"--only"});
  for (const Toml& id : config.skip) std::ignore = check_named(all, id.text(), id.source());
  for (const std::string& id : options.skip) std::ignore = check_named(all, id, {"--skip"});
  for (const Waiver& waiver : config.waivers) {
    if (!waiver.check.empty() && waiver.check != coverage_id)
      std::ignore = check_named(all, waiver.check, waiver.source);
  }
  std::map<const Check*, Settings> settings;
  for (const Check* check : all) settings.emplace(check, check->settings);
  for (const auto& [id, table] : config.checks)
    settings.at(&check_named(all, id, table.source())).read(table);

  std::vector<ConfiguredCheck> selected;
  for (const Check* check : all) {
    if ((options.only.empty() || std::ranges::count(options.only, check->id) > 0) &&
        !is_left_out(check->id, config, options))
      selected.push_back({check, settings.at(check)});
  }
  return selected;
}

}  // namespace snag
