#include "harness/pipeline/accepted.hpp"

#include "harness/project/known.hpp"
#include "harness/reference/store.hpp"

namespace snag {

Home reference_home(const SceneFile& scene, const Config& config) {
  const auto homes = homes_for(scene, config, config.references, "references");
  for (const Home& home : homes) {
    std::error_code not_ours;
    if (std::filesystem::exists(reference_folder(home.store, home.key) / record_file, not_ours))
      return home;
  }
  for (const Home& home : homes) {
    if (home.in_project && has_references(home.store)) return home;
  }
  return homes.front();
}

std::optional<Standing> approved_standing(const Home& home) {
  try {
    const auto approved = read_snapshot(reference_folder(home.store, home.key), false);
    return approved ? approved->record.standing : std::nullopt;
  } catch (const InputError&) {
    return std::nullopt;  // The reference check reports it.
  }
}

bool is_sealed_in_baseline(const SceneFile& scene, const Config& config) {
  static Baselines baselines;
  const SceneResult* entry = baselines.entry_at(baselines.home_of(scene, config));
  return entry != nullptr && entry->accepted && entry->accepted->sealed;
}

}  // namespace snag
